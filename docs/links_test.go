// Package docs_test checks the manual.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("..")

	fenced      = regexp.MustCompile("(?ms)^```.*?^```$")
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestLinksResolve(t *testing.T) {
	for _, page := range pages(t, "README.md", "CONTRIBUTING.md", "docs", "examples") {
		for _, to := range links(t, page) {
			if _, err := fs.Stat(repository, to.file); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, to.file)
			} else if to.anchor != "" && !slices.Contains(anchors(t, to.file), to.anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", page, to.anchor, to.file)
			}
		}
	}
}

func TestEveryPageIsInAnIndex(t *testing.T) {
	indexed := slices.Concat(links(t, "README.md"), links(t, "docs/workflows/README.md"))
	for _, page := range pages(t, "docs") {
		if !slices.ContainsFunc(indexed, func(to target) bool { return to.file == page }) {
			t.Errorf("no README links to %s", page)
		}
	}
}

// pages lists the Markdown files at or below each root.
func pages(t *testing.T, roots ...string) (found []string) {
	for _, root := range roots {
		err := fs.WalkDir(repository, root, func(name string, _ fs.DirEntry, err error) error {
			if path.Ext(name) == ".md" {
				found = append(found, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return found
}

type target struct{ file, anchor string }

// links lists where a page's relative links lead.
func links(t *testing.T, page string) (found []target) {
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, page), ""), -1) {
		file, anchor, _ := strings.Cut(match[1], "#")
		if file == "" {
			found = append(found, target{page, anchor})
		} else if !strings.Contains(file, ":") {
			found = append(found, target{path.Join(path.Dir(page), file), anchor})
		}
	}
	return found
}

// anchors names a page's headings as GitHub does.
func anchors(t *testing.T, page string) (found []string) {
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		found = append(found, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return found
}

func prose(t *testing.T, page string) string {
	text, err := fs.ReadFile(repository, page)
	if err != nil {
		t.Fatal(err)
	}
	return fenced.ReplaceAllString(string(text), "")
}
