package hats

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/workflows"
)

// namedFiles reads the files that one layer names, directly or through its parts.
type namedFiles struct {
	*loader
	layer string
}

// Read finds a file among the sources, or reads it and freezes it there.
func (n namedFiles) Read(name string) (string, error) {
	text, err := n.frozen(name)
	if err == nil {
		n.w.lines.add(name, text)
		n.versioned[name] = n.versioned[n.layer]
	}
	return text, err
}

func (n namedFiles) frozen(name string) (string, error) {
	for _, f := range n.w.Sources.Files {
		if f.Role == RoleImport && f.Name == name && (f.Importer == n.layer || f.Importer == "") {
			return f.Text, nil
		}
	}
	read := n.options.Import
	if strings.HasPrefix(name, parts.Builtin) {
		read = readStock
	} else if read == nil {
		return "", errors.New("it is not among the workflow's files")
	}
	text, err := read(name)
	if err == nil {
		n.w.Sources.Files = append(n.w.Sources.Files, File{Role: RoleImport, Name: name, Text: text, Importer: n.layer})
	}
	return text, err
}

func readStock(name string) (string, error) {
	name = strings.TrimPrefix(name, parts.Builtin)
	if text, err := fs.ReadFile(workflows.Files(), name); err == nil {
		return string(text), nil
	}
	all, _ := fs.Glob(workflows.Files(), "*/*") // the pattern is sound
	if nearest := cmp.Or(phrase.Nearest(name, all), phrase.Nearest(path.Join("parts", path.Base(name)), all)); nearest != "" {
		return "", fmt.Errorf("there is no such stock file; did you mean %s%s?", parts.Builtin, strings.TrimSuffix(nearest, ".yml"))
	}
	return "", errors.New("there is no such stock file; `ralph workflows parts` lists the parts")
}
