package run

import (
	"context"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/engine/detach"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// runInBackground leaves the run to a child, once it is under way.
func runInBackground(ctx context.Context, c *cli.Context) error {
	child, err := detach.Start(ctx, detach.Background)
	if err != nil {
		return err
	}
	if child.Address == nil {
		return cmdline.ExitStatus(child.Wait())
	}
	_, run, err := runAt(*child.Address)
	if err != nil {
		return err
	}
	return cmdline.PrintPlain(c, goesOn(run)+"  log:   "+run.ConsoleLog()+"\n")
}

func runAt(at detach.Address) (*workspace.Workspace, workspace.Run, error) {
	w, err := workspace.Open(at.Root)
	if err != nil {
		return nil, workspace.Run{}, err
	}
	run, err := w.Select(at.Run)
	return w, run, err
}

// goesOn says how to get back to a run that nothing is watching.
func goesOn(run workspace.Run) string {
	return fmt.Sprintf("The run %s goes on in the background.\n"+
		"  watch: ralph tui%[2]s, or ralph status%[2]s\n"+
		"  stop:  ralph stop%[2]s\n", run.ID, workspace.Selector(run.ID))
}

// runOutput is where a run prints its lines.
func runOutput(c *cli.Context) io.Writer {
	if child := detach.Self(); child != nil {
		return child
	}
	return c.App.Writer
}

// leaveWhenUnderway has a child let go of its caller at that moment.
func leaveWhenUnderway(child *detach.Child, s *session.Session) {
	s.Underway = func() {
		if err := child.Leave(detach.Address{Root: s.Workspace.Root, Run: s.Run.ID}, s.Run.ConsoleLog()); err != nil {
			cmdline.Notify("the run goes on, but it could not detach cleanly: " + err.Error())
		}
	}
}
