package fleet

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/proc"
)

// A Cache is the folder of a machine's clones. Each queue has as many as it has
// had stretches there at once. Several workers may share one.
type Cache string

const seatFile, cloneDir = "seat", "clone"

// Take returns the folder of a clone that no other process is using. It may be empty.
func (c Cache) Take(depot, queue string) (dir string, leave func(), _ error) {
	for n := 1; ; n++ {
		slot := filepath.Join(string(c), depot+"-"+queue, strconv.Itoa(n))
		seat := stored.Seat(filepath.Join(slot, seatFile))
		if seat.Taken() {
			continue
		}
		if leave, err := seat.Take(); err == nil {
			return filepath.Join(slot, cloneDir), leave, nil
		} else if !errors.Is(err, stored.ErrTaken) {
			return "", nil, err
		}
	}
}

// Sweep ends the agents and tests that a killed child has left running.
func (c Cache) Sweep() error {
	clones, err := fs.Glob(os.DirFS(string(c)), "*/*/"+cloneDir)
	for _, name := range clones {
		dir := filepath.Join(string(c), name)
		w, unusable := workspace.Open(dir)
		if unusable != nil || !files.Exists(filepath.Join(dir, ".git")) {
			continue
		}
		for _, records := range w.ProjectProcessDirs() {
			_, failure := proc.EndSurvivors(records)
			err = errors.Join(err, failure)
		}
	}
	return err
}
