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

// news is a worker's line, or its end.
type news struct {
	id, line string
	gone     bool
	err      error
}

// startWorker starts a process of this program that works on one entry. It reads its
// order on its lifeline, standard input, which the driver then keeps open. When that closes,
// be it by the driver's KILL, the worker is interrupted: so nothing is spent while
// no queue runs. Each line that it prints is a notice, and an empty one asks for a pass.
func startWorker(id string, order any, to chan<- news) (io.Closer, error) {
	raw, err := json.Marshal(order)
	if err != nil {
		return nil, err
	}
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
		_, _ = lifeline.Write(raw) // one that did not read it has ended
		for lines := bufio.NewScanner(output); lines.Scan(); {
			to <- news{id: id, line: lines.Text()}
		}
		_, _ = io.Copy(io.Discard, output) // after a line that is too long
		to <- news{id: id, gone: true, err: cmd.Wait()}
	}()
	return lifeline, nil
}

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
