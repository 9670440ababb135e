package steer

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

// AmendCommand is `ralph amend`.
func AmendCommand() *cli.Command {
	return &cli.Command{
		Name:        "amend",
		Usage:       "give a run that is under way its spec as you have edited it",
		Description: cmdline.Examples("ralph amend", "ralph amend -P draft.md"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "prompt-file", Aliases: []string{"P"}, TakesFile: true, Usage: "take the new spec from `FILE`, and copy it to the run's own"},
			&cli.StringFlag{Name: "prompt", Aliases: []string{"p"}, Usage: "the whole new prompt, as `TEXT`, for a run that has no prompt file"},
			cmdline.LoopIDFlag(),
		},
		Before: cmdline.NoArguments,
		Action: func(c *cli.Context) error {
			return act(c, c.String("loop-id"), func(run ops.Run) (string, error) {
				amended, err := run.Amend(c.Context, ops.Amendment{Prompt: c.String("prompt"), PromptFile: c.String("prompt-file")})
				return console.Amended(run, amended), err
			})
		},
	}
}
