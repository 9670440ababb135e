package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/ralph/ralph/internal/sys/files"
)

// RewindingDir gathers what a rewind sets aside. It is there only until the
// rewind is whole.
func (r Run) RewindingDir() string { return filepath.Join(r.Dir, "rewinding") }

func (r Run) rewindingFile() string { return filepath.Join(r.RewindingDir(), "iteration") }

// BeginRewind marks the run as part way back to the end of an iteration.
func (r Run) BeginRewind(iteration int) error {
	return files.Replace(r.rewindingFile(), []byte(strconv.Itoa(iteration)), 0o600)
}

// A RewindingError says that the tree and the journal may disagree, because a
// rewind was cut short.
type RewindingError struct {
	Run       Run
	Iteration int
}

func (e *RewindingError) Error() string {
	return "a rewind of the run is unfinished; finish it with `" + e.Command() + "`"
}

// Command returns the command that finishes the rewind.
func (e *RewindingError) Command() string {
	return fmt.Sprintf("ralph rewind %d --yes%s", e.Iteration, Selector(e.Run.ID))
}

// Rewinding returns nil unless a rewind is unfinished.
func (r Run) Rewinding() *RewindingError {
	raw, _ := os.ReadFile(r.rewindingFile())
	iteration, err := strconv.Atoi(string(raw))
	if err != nil {
		return nil
	}
	return &RewindingError{r, iteration}
}
