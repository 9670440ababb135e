package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"

	stored "github.com/ralph/ralph/internal/store/queue"
)

// A Call asks one thing of Temporal. With none of the last five fields, it asks whether the night has ended.
type Call struct {
	// Server is HOST:PORT. Namespace is "" for the one that the user's settings name.
	Server, Namespace string
	// Depot is the state remote's key.
	Depot string
	Night Night
	// Inspect lists the trips to look at, if the night goes on.
	Inspect []Trip

	// Roster begins the night, unless it has begun.
	Roster *Roster
	// Wake names an entry that has mail.
	Wake string
	Stop stored.Stop
	// Abort ends the night without the workers' help.
	Abort bool
	// Census counts the workers.
	Census bool
}

// A Reply answers a Call.
type Reply struct {
	Err       string
	Namespace string
	Workers   int
	// Dawn is set once the night has ended.
	Dawn *Dawn
	// Snags is by entry.
	Snags map[string]Snag
}

// A Link reaches Temporal through a process of ralph-worker, which it starts
// when it needs one. It is for one goroutine.
type Link struct {
	// Version is this program's.
	Version string

	cmd     *exec.Cmd
	calls   io.Writer
	replies *json.Decoder
}

// Call waits for the reply until ctx ends.
func (l *Link) Call(ctx context.Context, c Call) (r Reply, err error) {
	if l.cmd == nil {
		if err := l.start(); err != nil {
			return r, err
		}
	}
	process := l.cmd.Process
	calm := context.AfterFunc(ctx, func() { _ = process.Kill() })
	if err = json.NewEncoder(l.calls).Encode(c); err == nil {
		err = l.replies.Decode(&r)
	}
	if !calm() || err != nil {
		l.Close()
	}
	if err != nil {
		err = cmp.Or(ctx.Err(), err)
	} else if r.Err != "" {
		err = errors.New(r.Err)
	}
	if err != nil {
		return r, fmt.Errorf("the Temporal server at %s: %w", c.Server, err)
	}
	return r, nil
}

func (l *Link) start() error {
	path, err := Sibling("ralph-worker", l.Version)
	if err != nil {
		return err
	}
	cmd := exec.Command(path, "link")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for ralph to act on
	calls, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	l.cmd, l.calls, l.replies = cmd, calls, json.NewDecoder(replies)
	return nil
}

// Close ends the process, if there is one.
func (l *Link) Close() {
	if l.cmd != nil {
		_ = l.cmd.Process.Kill()
		_ = l.cmd.Wait()
		l.cmd = nil
	}
}

// ServeLink is ralph-worker's side. It returns when the calls end.
func ServeLink(calls io.Reader, replies io.Writer, answer func(Call) (Reply, error)) error {
	for in := json.NewDecoder(calls); in.More(); {
		var c Call
		if err := in.Decode(&c); err != nil {
			return fmt.Errorf("this command is ralph's own; use `ralph queue run --temporal`: %w", err)
		}
		r, err := answer(c)
		if err != nil {
			r.Err = err.Error()
		}
		if err := json.NewEncoder(replies).Encode(r); err != nil {
			return err
		}
	}
	return nil
}
