package run

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

// A view prints a run as plain lines, with remarks on standard error.
type view struct {
	console.Console
	cmdline.Warner
	c *cli.Context
	// asked signals each question once it is printed.
	asked chan struct{}
}

func newView(c *cli.Context, out io.Writer) *view {
	const mostQuestions = 64
	return &view{Console: console.Console{Out: out}, c: c, asked: make(chan struct{}, mostQuestions)}
}

func (v *view) opened(s *ops.Session) {
	v.Quiet, v.Verbose, v.Parallel = s.Flags.Quiet, s.Flags.Verbose, s.Run.Workspace.Parallel
	if s.Over {
		cmdline.Notify("the run " + s.Run.ID + " is over; start another with `ralph run`")
	}
}

func (v *view) Step(step journal.Step) {
	v.Console.Step(step)
	for _, effect := range step.Effects {
		if _, ok := effect.(eventloop.Asked); ok && len(v.asked) < cap(v.asked) {
			v.asked <- struct{}{}
		}
	}
}

func (v *view) Waiting(busy *workspace.BusyError) {
	cmdline.Notify("waiting for the checkout, which is busy with " + busy.Who())
}

func (v *view) Diverted(busy *workspace.BusyError, to *workspace.Workspace) {
	cmdline.Notify(fmt.Sprintf("the checkout is busy with %s, so this run works in %s, on the branch %s", busy.Who(), to.Root, to.Parallel.Branch()))
}

func (v *view) Merged(m ops.Merge) {
	// A closed terminal must not stop the other merges.
	_ = cmdline.PrintPlain(v.c, console.Merge(m))
}

func (v *view) leftover(left *ops.Leftover) {
	if left == nil {
		return
	}
	err := left.Err
	if err == nil {
		err = cmdline.PrintPlain(v.c, console.Leftover(left)+"\n")
	}
	if err != nil {
		cmdline.Notify(err.Error())
	}
}

func (v *view) pull(p *ops.Pull) {
	if p != nil {
		fmt.Fprintln(v.Out, plain.Text(p.News))
	}
}
