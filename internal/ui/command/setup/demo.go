package setup

import (
	"context"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/demo"
)

// DemoCommand is `ralph demo`.
func DemoCommand() *cli.Command {
	return &cli.Command{
		Name:        "demo",
		Usage:       "watch a scripted run in a temporary repository; needs no agent and no key",
		Description: cmdline.Examples("ralph demo", "ralph demo queue", "ralph demo web"),
		Action:      func(c *cli.Context) error { return playDemo(c, demo.Run) },
		Subcommands: []*cli.Command{{
			Name:        "queue",
			Usage:       "watch a scripted night's queue",
			Description: cmdline.Examples("ralph demo queue"),
			Before:      cmdline.CheckOperandCount,
			Action:      func(c *cli.Context) error { return playDemo(c, demo.Queue) },
		}, {
			Name:        "web",
			Usage:       "watch and answer scripted runs in a browser",
			Description: cmdline.Examples("ralph demo web"),
			Before:      cmdline.CheckOperandCount,
			Action:      func(c *cli.Context) error { return playDemo(c, demo.Web) },
		}},
	}
}

func playDemo(c *cli.Context, play func(ctx context.Context, program string, out io.Writer) error) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	if err = play(ctx, self, c.App.Writer); err != nil && ctx.Err() != nil {
		return cmdline.ExitInterrupted
	}
	return err
}
