package run

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// started is what `ralph run --background --format json` prints.
type started struct {
	ID  string `json:"id"`
	Log string `json:"log"`
}

// runInBackground leaves the run to a child, once it is under way.
func runInBackground(c *cli.Context, request ops.Request) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	streams := ownStreams()
	if cmdline.WantsJSON(c) {
		streams.Out = os.Stderr
	}
	child, err := cmdline.Caller(c).Detach(ctx, request, false, streams)
	if err != nil {
		return err
	}
	if child.Run == nil {
		return cmdline.ExitStatus(child.Wait())
	}
	if cmdline.WantsJSON(c) {
		return cmdline.PrintJSON(c.App.Writer, started{child.Run.ID, child.Run.ConsoleLog()})
	}
	return cmdline.PrintPlain(c, goesOn(*child.Run)+"  log:   "+child.Run.ConsoleLog()+"\n")
}

// ownStreams lends a child standard input too, unless that is a terminal, since it may hold the prompt.
func ownStreams() ops.Streams {
	streams := ops.Streams{Out: os.Stdout, Err: os.Stderr}
	if !cmdline.IsTerminal(os.Stdin) {
		streams.In = os.Stdin
	}
	return streams
}

// goesOn says how to get back to a run that nothing is watching.
func goesOn(run ops.Run) string {
	return fmt.Sprintf("The run %s goes on in the background.\n"+
		"  watch: ralph tui%[2]s, or ralph status%[2]s\n"+
		"  stop:  ralph stop%[2]s\n", run.ID, workspace.Selector(run.ID))
}
