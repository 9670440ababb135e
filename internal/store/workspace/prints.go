package workspace

import (
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/secret"
)

func (r Run) printsFile() string { return filepath.Join(r.Dir, "secret-prints.json") }

// KeepPrints remembers how to recognise the secrets of a session's environment,
// since the shell that exports the run may not have them. The run's id is their salt.
func (r Run) KeepPrints(environ []string) error {
	prints := r.Prints()
	known := len(prints)
	for _, s := range secret.InEnviron(environ) {
		prints = append(prints, slices.DeleteFunc(s.Prints(r.ID), func(p secret.Print) bool { return slices.Contains(prints, p) })...)
	}
	if len(prints) == known {
		return nil
	}
	return files.ReplaceJSON(r.printsFile(), prints)
}

// Prints returns all that were kept.
func (r Run) Prints() (prints []secret.Print) {
	_ = files.ReadJSON(r.printsFile(), &prints)
	return prints
}
