package cmdline

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/ops"
)

// GlobalFlags are accepted by every command, and listed by those that use them.
func GlobalFlags(hidden bool) []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "config", Aliases: []string{"c"}, Hidden: hidden, KeepSpace: true,
			Usage: "read settings from `FILE`, or set one as KEY=VALUE"},
		&cli.StringFlag{Name: "hats", Aliases: []string{"H"}, Hidden: hidden,
			Usage: "use the `WORKFLOW`: a path, a path under .ralph/, or builtin:NAME"},
		&cli.BoolFlag{Name: "verbose", Aliases: []string{"v"}, Hidden: hidden, DisableDefaultText: true, Usage: "say more"},
		&cli.StringFlag{Name: "color", Hidden: true, Value: "auto", Action: func(_ *cli.Context, when string) error {
			if !slices.Contains([]string{"auto", "always", "never"}, when) {
				return fmt.Errorf("--color takes auto, always or never, not %q", when)
			}
			return nil
		}},
	}
}

// WorkflowFlags are those of a command that loads a workflow, followed by its own.
func WorkflowFlags(own ...cli.Flag) []cli.Flag {
	param := &cli.StringSliceFlag{Name: "param", KeepSpace: true, Usage: "set a parameter of the workflow, as `NAME=VALUE`"}
	return slices.Concat(GlobalFlags(false), []cli.Flag{param}, own)
}

// Config returns the workflow and the settings that the flags pick.
func Config(c *cli.Context) ops.Config {
	r := ops.Config{Configs: c.StringSlice("config"), Workflow: c.String("hats"), Params: c.StringSlice("param")}
	for _, flag := range config.Flags {
		if c.IsSet(flag.Name) {
			r.Overrides = append(r.Overrides, flag.Set(c.String(flag.Name)))
		}
	}
	if c.Bool("no-auto-merge") {
		r.Overrides = append(r.Overrides, hats.Override{Key: "features.auto_merge", Value: "false", Origin: "--no-auto-merge"})
	}
	return r
}

// LoadToInspect loads the workflow that the flags name, for a command that will not run it.
func LoadToInspect(c *cli.Context) (*hats.Workflow, error) {
	return Caller(c).Inspect(Config(c), Notify)
}
