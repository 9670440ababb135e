package steer

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

// RetryCommand is `ralph retry`.
func RetryCommand() *cli.Command {
	return &cli.Command{
		Name:        "retry",
		Usage:       "stop waiting for a provider, and try it now",
		Description: cmdline.Examples("ralph retry"),
		Flags:       []cli.Flag{cmdline.LoopIDFlag()},
		Action:      retryAction,
	}
}

func retryAction(c *cli.Context) error {
	return act(c, c.String("loop-id"), func(run ops.Run) (string, error) {
		receipt, err := run.Retry(c.Context)
		return console.Retried(run, receipt), err
	})
}
