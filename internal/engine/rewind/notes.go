package rewind

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/scratchpad"
)

// keptNote returns where a note is copied to. The name may lead out of the root.
func (r *rewinder) keptNote(name string) string {
	return filepath.Join(r.run.RewindingDir(), "notes", filepath.Join("/", name))
}

// keepNotes copies the notes as they are now, which no snapshot has.
func (r *rewinder) keepNotes() error {
	r.notes[r.workspace.Memories()] = ""
	for name := range r.notes {
		file, _ := r.workspace.NotePath(r.run, name)
		if err := copyOnce(file, r.keptNote(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// copyOnce does not overwrite the copy that a killed rewind made.
func copyOnce(from, to string) error {
	if _, err := os.Stat(to); err == nil {
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return files.Replace(to, content, 0o600)
}

func (r *rewinder) restoreNotes() error {
	for name, hash := range r.notes {
		if err := r.restoreNote(name, hash); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("putting %s back: %w", name, err)
		}
	}
	return nil
}

func (r *rewinder) restoreNote(name, hash string) error {
	file, reachable := r.workspace.NotePath(r.run, name)
	if name == r.workspace.Memories() {
		// Memories that git tracks have gone back with the other files.
		kept, err := os.ReadFile(r.keptNote(name))
		if err == nil {
			_, err = scratchpad.Memories(file).Restore(kept)
		}
		return err
	}
	if hash == "" {
		return os.Remove(file)
	}
	content, err := os.ReadFile(host.NoteCopy(r.run, hash))
	if err != nil {
		r.Left = append(r.Left, name)
		return err
	}
	if !reachable {
		return nil
	}
	return files.Replace(file, content, 0o644)
}
