// Package manual finds the command lines in the README, CONTRIBUTING.md and docs/, for the tests that hold them to the program.
package manual

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Page is one Markdown file.
type Page struct {
	// Name is its path from the top of the repository.
	Name, Text string
}

// Pages reads the manual, except the reference that is generated from the commands.
func Pages(repository fs.FS) (pages []Page, err error) {
	for _, root := range []string{"README.md", "CONTRIBUTING.md", "docs"} {
		err = fs.WalkDir(repository, root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".md" || name == "docs/cli.md" {
				return err
			}
			text, err := fs.ReadFile(repository, name)
			pages = append(pages, Page{name, string(text)})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return pages, nil
}

var (
	block     = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	span      = regexp.MustCompile("``(?:[^`]|`[^`])+``|`[^`]+`")
	comment   = regexp.MustCompile(`(^|\s+)# .*`)
	yamlValue = regexp.MustCompile(`(?:run|command): (ralph [^,}\n]*)`)
)

// Typed lists the lines of the page's shell blocks, without their comments, and those of its plain blocks that call ralph.
func (p Page) Typed() (lines []string) {
	for _, match := range block.FindAllStringSubmatch(p.Text, -1) {
		isShell, isPlain := slices.Contains([]string{"sh", "bash", "shell"}, match[1]), match[1] == "" || match[1] == "text"
		for line := range strings.Lines(strings.ReplaceAll(match[2], "\\\n", "")) {
			line = strings.TrimSpace(comment.ReplaceAllString(line, ""))
			if isShell && line != "" || isPlain && strings.HasPrefix(line, "ralph ") {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// HasSession reports whether the page has a console block, which shows commands with their output.
func (p Page) HasSession() bool { return strings.Contains(p.Text, "```console\n") }

// Mentioned lists what may be a command outside the shell blocks: each code span, and each call of ralph in YAML.
func (p Page) Mentioned() (lines []string) {
	for _, text := range span.FindAllString(block.ReplaceAllString(p.Text, ""), -1) {
		lines = append(lines, strings.Join(strings.Fields(strings.Trim(text, "`")), " "))
	}
	for _, match := range yamlValue.FindAllStringSubmatch(strings.Join(block.FindAllString(p.Text, -1), "\n"), -1) {
		lines = append(lines, match[1])
	}
	return lines
}
