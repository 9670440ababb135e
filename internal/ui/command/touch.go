package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// keepInTouch lets the commands that read or steer a run do so while workers have
// it. `web`, `mcp`, `queue run` and `queue stop` see to that themselves.
func keepInTouch(app *cli.App) {
	part := func() {}
	app.Before = func(c *cli.Context) error {
		if readsOrSteers(c.Args().Get(0), c.Args().Get(1)) {
			part = cmdline.Caller(c).KeepInTouch(c.Context, cmdline.Warn)
		}
		return nil
	}
	app.After = func(*cli.Context) error {
		part()
		return nil
	}
}

func readsOrSteers(command, subcommand string) bool {
	if command == "queue" {
		return !slices.Contains([]string{"run", "stop", "work", "stretch"}, subcommand)
	}
	return slices.Contains(strings.Fields("status logs events report wait tui loops bot answer guidance amend emit wave retry pause resume stop"), command)
}
