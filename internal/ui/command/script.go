package command

import (
	"errors"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/agent/script"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// scriptCommand is the process behind the script backend.
func scriptCommand() *cli.Command {
	return &cli.Command{
		Name:        "script",
		Usage:       "play one turn of a scripted agent; the prompt comes on standard input",
		ArgsUsage:   "FILE",
		Description: cmdline.Examples("RALPH_HAT=writer RALPH_HAT_TURN=2 ralph script agent.yml <prompt.md"),
		Hidden:      true,
		Action: func(c *cli.Context) error {
			switch err := playScript(c); {
			case err == nil:
				return nil
			case errors.Is(err, script.ErrTurnFailed):
				return cmdline.ExitStatus(1)
			default:
				// A shell's status for "cannot execute": no retry will mend the script.
				cmdline.Complain(err)
				return cmdline.ExitStatus(126)
			}
		},
	}
}

func playScript(c *cli.Context) error {
	if !c.Args().Present() {
		return errors.New("name the script to play: ralph script FILE")
	}
	s, err := script.Load(c.Args().First())
	if err != nil {
		return err
	}
	prompt, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	return s.Play(script.CueFromEnv(string(prompt)), os.Stdout)
}
