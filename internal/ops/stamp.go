package ops

import (
	"os"

	"github.com/ralph/ralph/internal/store/workspace"
)

// A Stamp is cheap to take, and differs once there is more to read of a run.
type Stamp struct {
	length, written, listed int64
	messages                int
	live                    bool
}

// Stamp takes one.
func (r Run) Stamp() Stamp { return stampOf(r.Run, r.Live()) }

func stampOf(run workspace.Run, live bool) Stamp {
	s := Stamp{live: live, messages: len(run.Inbox().Messages())}
	if info, err := os.Stat(run.Journal()); err == nil {
		s.length, s.written = info.Size(), info.ModTime().UnixNano()
	}
	if info, err := os.Stat(run.Dir); err == nil {
		s.listed = info.ModTime().UnixNano()
	}
	return s
}
