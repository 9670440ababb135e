package workcopy

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/ralph/ralph/internal/sys/git"
)

// Reattach finds the copies again after the project was moved, and gives a
// project that was itself copied its own.
func Reattach(repo *git.Repo) error {
	m := Maker{From: repo}
	strays, err := repo.Strays()
	for _, stray := range strays {
		if reattachErr := m.reattach(stray); reattachErr != nil {
			err = errors.Join(err, fmt.Errorf("the project has moved, and its worktree %s could not follow: %w", stray.Found, reattachErr))
		}
	}
	return err
}

func (m Maker) reattach(stray git.Stray) (err error) {
	path, fill := stray.Found, (func() error)(nil)
	if stray.Shared {
		if path, err = m.Place(filepath.Base(stray.Found)); err != nil {
			return err
		}
		fill = func() error {
			return newCopier(stray.Found, path, func(string) bool { return false }).copyAll([]string{"."})
		}
	}
	if err := m.From.Reattach(stray, path, fill); err != nil {
		return err
	}
	r := readRecord(stray.GitDir)
	if r == nil {
		return nil
	}
	r.Sources = append(r.Sources, m.From.Top)
	return r.write(stray.GitDir)
}
