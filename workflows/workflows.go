// Package workflows holds the stock workflow files, which `-H builtin:NAME`
// loads, and the cases that `ralph test` runs against them.
package workflows

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/phrase"
)

//go:embed *.yml
var files embed.FS

const (
	extension      = ".yml"
	casesExtension = ".test.yml"
)

// Names lists the stock workflows.
func Names() []string {
	entries, _ := files.ReadDir(".") // an embedded folder is always readable
	var names []string
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), casesExtension) {
			names = append(names, strings.TrimSuffix(entry.Name(), extension))
		}
	}
	slices.Sort(names)
	return names
}

// Read returns the text of a stock workflow.
func Read(name string) (string, error) { return read(name, extension) }

// ReadCases returns the text of a stock workflow's test cases.
func ReadCases(name string) (string, error) { return read(name, casesExtension) }

func read(name, extension string) (string, error) {
	if !slices.Contains(Names(), name) {
		return "", fmt.Errorf("there is no stock workflow %q; %s", name, phrase.Hint(name, Names()))
	}
	text, err := files.ReadFile(name + extension)
	return string(text), err
}
