package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/control"
)

func stopCommand() *cli.Command {
	return &cli.Command{
		Name:        "stop",
		Usage:       "stop the run when its running work ends, so that it can be continued",
		Description: examples("ralph stop", "ralph stop --now"),
		Flags:       []cli.Flag{loopIDFlag(), toggle("now", "interrupt the running work, and wait until the run has ended")},
		Before:      noArguments,
		Action:      func(c *cli.Context) error { return stopRun(c, c.String("loop-id"), c.Bool("now")) },
	}
}

// stopRun stops the run whose id holds the text, or by default the live one.
func stopRun(c *cli.Context, id string, now bool) error {
	return controlRun(c, id, "stop a run", func(r control.Remote) (string, error) { return r.Stop(c.Context, now) })
}

// controlRun does a deed that only a person may, and prints what will come of it.
func controlRun(c *cli.Context, id, deed string, do func(control.Remote) (string, error)) error {
	if err := refuseAgents(deed); err != nil {
		return err
	}
	w, run, err := findRun(id)
	if err != nil {
		return err
	}
	outcome, err := do(control.Remote{Workspace: w, Run: run})
	if err != nil {
		return err
	}
	return printPlain(c, outcome+"\n")
}

// noArguments keeps `ralph stop ID` from acting on another run than was meant.
func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return fmt.Errorf("unexpected argument %q: name a run with --loop-id", c.Args().First())
	}
	return nil
}
