package cmdline

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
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

// settingFlags maps each flag that stands for a setting to its key.
var settingFlags = [][2]string{
	{"backend", "cli.backend"},
	{"max-iterations", "event_loop.max_iterations"},
	{"max-runtime", "event_loop.max_runtime_seconds"},
	{"max-cost", "event_loop.max_cost_usd"},
	{"completion-promise", "event_loop.completion_promise"},
	{"idle-timeout", "event_loop.idle_timeout_secs"},
}

// Config returns the workflow and the settings that the flags pick.
func Config(c *cli.Context) ops.Config {
	r := ops.Config{Configs: c.StringSlice("config"), Workflow: c.String("hats"), Params: c.StringSlice("param")}
	for _, setting := range settingFlags {
		if flag, key := setting[0], setting[1]; c.IsSet(flag) {
			r.Overrides = append(r.Overrides, hats.Override{Key: key, Value: c.String(flag), Origin: "--" + flag})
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
