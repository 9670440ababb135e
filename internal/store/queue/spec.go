package queue

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/ralph/ralph/internal/sys/files"
)

// The limits of one spec.
const (
	MostSpecFiles = 500
	MostSpecBytes = 8 << 20
)

// OutsideSpecs is where a copy gets a spec that lies outside the project.
const OutsideSpecs = ".ralph/queued"

// A Spec holds files as they were when an entry was added.
type Spec []File

// A File is one of a spec's. Its path counts from the project's root.
type File struct {
	Path       string `json:"path"`
	Data       []byte `json:"data"`
	Executable bool   `json:"executable,omitempty"`
}

// Digest is the same for two specs only if their files are.
func (spec Spec) Digest() string { return fmt.Sprintf("%.12x", sha256.Sum256(spec.encode())) }

func (spec Spec) encode() []byte {
	raw, _ := json.Marshal(spec) // it has only strings and bytes
	return raw
}

// Freeze stores a spec under its digest. Call it in the [Store.Update] that adds its entry.
func (s Store) Freeze(spec Spec) error {
	return files.Replace(s.path("specs", spec.Digest()), spec.encode(), 0o600)
}

// Thaw returns an entry's spec.
func (s Store) Thaw(e Entry) (spec Spec, err error) {
	if err := files.ReadJSON(s.path("specs", e.Frozen), &spec); err != nil {
		return nil, fmt.Errorf("the spec of %s, as it was added, cannot be read; remove the entry and add it again: %w", e.ID, err)
	}
	return spec, nil
}

// Sweep deletes the specs that no entry has.
func (s Store) Sweep() error {
	return s.Update(func(q *Queue) error {
		wanted := map[string]bool{}
		for _, e := range q.Entries {
			wanted[e.Frozen] = true
		}
		stored, err := os.ReadDir(s.path("specs"))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		for _, spec := range stored {
			if !wanted[spec.Name()] {
				err = errors.Join(err, os.Remove(s.path("specs", spec.Name())))
			}
		}
		return err
	})
}

// Rescued returns the folder for the spec of an entry that is removed.
func (s Store) Rescued(e Entry) string { return s.path("removed", e.ID+"-"+e.Frozen[:8]) }
