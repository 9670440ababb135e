// Package workflows holds the stock workflow files, which `-H builtin:NAME`
// loads, their parts and prompts, and the cases that `ralph test` runs against them.
package workflows

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/phrase"
)

//go:embed *.yml */*
var files embed.FS

const (
	extension      = ".yml"
	casesExtension = ".test.yml"
)

// Files holds every stock file, by the path that follows `builtin:`.
func Files() fs.FS { return files }

// Names lists the stock workflows.
func Names() []string { return names("*") }

// Parts lists the stock parts that are meant for any workflow, as parts/NAME.
func Parts() []string { return names("parts/*") }

func names(pattern string) (all []string) {
	paths, _ := fs.Glob(files, pattern+extension) // the patterns are sound
	for _, name := range paths {
		if !strings.HasSuffix(name, casesExtension) {
			all = append(all, strings.TrimSuffix(name, extension))
		}
	}
	slices.Sort(all)
	return all
}

// Read returns the text of a stock workflow or part.
func Read(name string) (string, error) { return read(name, extension) }

// ReadCases returns the text of a stock workflow's or part's test cases.
func ReadCases(name string) (string, error) { return read(name, casesExtension) }

func read(name, extension string) (string, error) {
	noun, known := "workflow", Names()
	if strings.Contains(name, "/") {
		noun, known = "part", names("*/*")
	}
	if !slices.Contains(known, name) {
		return "", fmt.Errorf("there is no stock %s %q; %s", noun, name, phrase.Hint(name, known))
	}
	text, err := files.ReadFile(name + extension)
	if err != nil {
		return "", fmt.Errorf("the stock part %s has no cases of its own; it goes with the workflow %s", name, path.Dir(name))
	}
	return string(text), nil
}
