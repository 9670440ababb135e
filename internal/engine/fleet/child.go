package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"

	stored "github.com/ralph/ralph/internal/store/queue"
)

// An Assignment is all that a worker's child is told at its start.
type Assignment struct {
	Stretch Stretch
	Attempt int
	Terms   stored.Terms
	// Remote is the state remote as this worker reaches it. Allowed lists all that it may use.
	Remote  string
	Allowed []string
	Cache   Cache
	// Host names the machine for a person, and Login is as in [Rest].
	Host, Login string
	// Version is that of both programs.
	Version string
}

// A word is one line from the child. It has one field.
type word struct {
	Notice string  `json:",omitempty"`
	Bill   Bill    `json:",omitempty"`
	CutOff *bool   `json:",omitempty"`
	Ask    bool    `json:",omitempty"`
	Result *Result `json:",omitempty"`
	Err    string  `json:",omitempty"`
}

// A Parent hears a child, one word at a time and in order.
type Parent interface {
	Notice(text string)
	Charge(Bill)
	CutOff(is bool)
	// Permit may take as long as it must. The child starts no turn meanwhile.
	Permit() Permit
}

// RunChild has the program ralph drive a stretch. The end of ctx interrupts it,
// and so does this process's death, since both close its standard input.
func RunChild(ctx context.Context, ralph string, a Assignment, parent Parent) (Result, error) {
	cmd := exec.Command(ralph, "queue", "stretch")
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Setpgid: true}
	// Agents and tests would inherit Temporal's key.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "TEMPORAL_") })
	lifeline, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return Result{}, err
	}
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	defer context.AfterFunc(ctx, func() { lifeline.Close() })()
	last := converse(json.NewEncoder(lifeline), json.NewDecoder(output), a, parent)
	lifeline.Close()
	switch err := cmd.Wait(); {
	case last.Result != nil:
		return *last.Result, nil
	case last.Err != "":
		return Result{}, errors.New(last.Err)
	default:
		parent.Notice(fmt.Sprint("its process died: ", err))
		return Result{Crashed: true}, a.Cache.Sweep()
	}
}

// converse returns the child's last word. A write fails only if the child has gone or been dismissed.
func converse(to *json.Encoder, from *json.Decoder, a Assignment, parent Parent) word {
	_ = to.Encode(a)
	for {
		var w word
		switch err := from.Decode(&w); {
		case err != nil, w.Result != nil, w.Err != "":
			return w
		case w.Ask:
			_ = to.Encode(parent.Permit())
		case w.Bill != nil:
			parent.Charge(w.Bill)
		case w.CutOff != nil:
			parent.CutOff(*w.CutOff)
		case w.Notice != "":
			parent.Notice(w.Notice)
		}
	}
}

// A Child is this process, if [RunChild] started it.
type Child struct {
	Assignment
	speaking sync.Mutex
	out      *json.Encoder
	permits  chan Permit
}

// Enlist reads the assignment, and returns a context that ends when the child is dismissed.
func Enlist(ctx context.Context, lifeline io.Reader, out io.Writer) (context.Context, *Child, error) {
	c, in := &Child{out: json.NewEncoder(out), permits: make(chan Permit, 1)}, json.NewDecoder(lifeline)
	if err := in.Decode(&c.Assignment); err != nil {
		return ctx, nil, fmt.Errorf("this command is ralph-worker's own: %w", err)
	}
	ctx, dismiss := context.WithCancel(ctx)
	go func() {
		defer dismiss()
		for {
			var p Permit
			if in.Decode(&p) != nil {
				return
			}
			c.permits <- p
		}
	}()
	return ctx, c, nil
}

func (c *Child) say(w word) {
	c.speaking.Lock()
	defer c.speaking.Unlock()
	_ = c.out.Encode(w) // a parent that has gone has closed the lifeline too
}

// Notice puts a line in the worker's log.
func (c *Child) Notice(text string) { c.say(word{Notice: text}) }

// Charge tells the night what has been spent.
func (c *Child) Charge(b Bill) { c.say(word{Bill: b}) }

// CutOff says whether the work waits for the state remote.
func (c *Child) CutOff(is bool) { c.say(word{CutOff: &is}) }

// Ask waits for the night's word, which counts all that was charged before.
func (c *Child) Ask(ctx context.Context) (Permit, error) {
	c.say(word{Ask: true})
	select {
	case p := <-c.permits:
		return p, nil
	case <-ctx.Done():
		return Permit{}, context.Cause(ctx)
	}
}

// End is the last word. An error asks for another attempt, on any worker.
func (c *Child) End(r Result, err error) {
	if err != nil {
		c.say(word{Err: err.Error()})
	} else {
		c.say(word{Result: &r})
	}
}
