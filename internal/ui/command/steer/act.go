package steer

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// act asks something of the run whose id holds the text, and prints what came of it.
func act(c *cli.Context, id string, ask func(ops.Run) (string, error)) error {
	run, err := cmdline.Caller(c).Find(id)
	if err != nil {
		return err
	}
	outcome, err := ask(run)
	if err != nil {
		return err
	}
	return cmdline.PrintPlain(c, outcome+"\n")
}
