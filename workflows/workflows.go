// Package workflows holds the stock workflow files, which `-H builtin:NAME` loads.
package workflows

import (
	"embed"
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/suggest"
)

//go:embed *.yml
var files embed.FS

const extension = ".yml"

// Names lists the stock workflows.
func Names() []string {
	entries, _ := files.ReadDir(".") // an embedded folder is always readable
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), extension)
	}
	return names
}

// Read returns the text of a stock workflow.
func Read(name string) (string, error) {
	text, err := files.ReadFile(name + extension)
	if err != nil {
		return "", fmt.Errorf("there is no stock workflow %q; %s", name, suggest.Hint(name, Names()))
	}
	return string(text), nil
}
