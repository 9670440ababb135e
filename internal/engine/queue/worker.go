package queue

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/ralph/ralph/internal/engine/jobenv"
)

// A worker is a process of this program that works on one entry. It reads its
// order on standard input, which the driver then keeps open. When that closes,
// be it by the driver's KILL, the worker is interrupted: so nothing is spent while
// no queue runs. Each line that it prints is a notice, and an empty one asks for a pass.
type worker struct{ lifeline io.Closer }

// news is a worker's line, or its end.
type news struct {
	id, line string
	gone     bool
	err      error
}

func startWorker(id string, order []byte, to chan<- news) (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, "queue", "work")
	cmd.Env = append(os.Environ(), jobenv.WithheldTokens()...)
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_, _ = lifeline.Write(order) // one that did not read it has ended
		for lines := bufio.NewScanner(output); lines.Scan(); {
			to <- news{id: id, line: lines.Text()}
		}
		_, _ = io.Copy(io.Discard, output) // after a line that is too long
		to <- news{id: id, gone: true, err: cmd.Wait()}
	}()
	return &worker{lifeline}, nil
}

func (w *worker) dismiss() { w.lifeline.Close() }

// Enlist is a worker's side of that. It reads the order, and returns a context
// that ends when the worker is dismissed.
func Enlist[Order any](ctx context.Context, lifeline io.Reader) (_ context.Context, order Order, _ error) {
	if err := json.NewDecoder(lifeline).Decode(&order); err != nil {
		return ctx, order, fmt.Errorf("this command is ralph's own; use `ralph queue run`: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, lifeline)
	}()
	return ctx, order, nil
}
