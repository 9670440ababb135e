// Package setup holds the commands that come before a first run.
package setup

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/workflows"
)

const (
	initialConfig   = ".ralph/ralph.yml"
	initialWorkflow = "greenfield"
	initialHats     = "hats/" + initialWorkflow + ".yml"
)

// InitCommand is `ralph init`.
func InitCommand() *cli.Command {
	return &cli.Command{
		Name:        "init",
		Usage:       "try the project's tests and linter, and write a configuration and a workflow under .ralph/",
		Description: cmdline.Examples("ralph init", "ralph init --backend codex"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "backend", Aliases: []string{"b"}, Value: backend.Auto, Usage: "use the agent CLI `NAME`"},
			cmdline.Toggle("force", "replace files that exist, keeping each as FILE.bak"),
			cmdline.DurationFlag("timeout", "try the tests and the linter for at most `DURATION` each", 2*time.Minute),
			cmdline.Toggle("no-try", "run neither"),
			cmdline.Toggle("list-presets", "list the stock workflows, and write nothing"),
		},
		Action: initAction,
	}
}

func initAction(c *cli.Context) error {
	if c.Bool("list-presets") {
		return cmdline.PrintPlain(c, strings.Join(workflows.Names(), "\n")+"\n")
	}
	name, known := grammar.BackendName(c.String("backend")), hats.BuiltinBackends()
	if !slices.Contains(known, name) {
		return fmt.Errorf("unknown backend %q: %s", name, phrase.Hint(name, known))
	}
	workflow, err := config.CopyStock(initialWorkflow, ".ralph/"+initialHats)
	if err != nil {
		return err
	}
	found := findChecks()
	if !c.Bool("no-try") {
		if err := tryChecks(c, found); err != nil {
			return err
		}
	}
	if err := cmdline.WriteNew(c, append([]hats.File{{Name: initialConfig, Text: configFor(name, found)}}, workflow...)); err != nil {
		return err
	}
	if _, err := os.Stat("ralph.yml"); err == nil {
		cmdline.Notify("ralph.yml is read in place of " + initialConfig + ", unless -c names the latter")
	}
	if err := findAgent(name); err != nil {
		cmdline.Warn(err.Error())
	}
	return cmdline.PrintPlain(c, found.describe()+"\n"+afterInit)
}

// findAgent fails as the first run would, if the agent CLI is not installed.
func findAgent(name string) (err error) {
	if name == backend.Auto {
		_, err = backend.Resolve(&hats.Workflow{}, name)
	} else if backend.Missing(name) {
		_, err = backend.Check(&hats.Workflow{}, backend.Agent{Name: name})
	}
	return err
}

const afterInit = "Next: commit these files, and write what you want in a Markdown file. Then\n" +
	"  ralph queue add SPEC.md   for a proved branch, which leaves this checkout alone\n" +
	"  ralph run                 to work here, on " + ops.Requirements + "\n"

func tryChecks(c *cli.Context, found *checks) error {
	ctx, stop := cmdline.InterruptibleTool(c.Context)
	defer stop()
	if found.try(ctx, c.Duration("timeout")); ctx.Err() != nil {
		return cmdline.ExitInterrupted
	}
	return nil
}

func configFor(backendName string, found *checks) string {
	command := ""
	if backendName == backend.Custom {
		command = "  command: ./agent.sh # your agent\n"
	}
	return `# Settings for every run here. ` + "`ralph run --dry-run`" + ` lists them all.
cli:
  backend: ` + backendName + "\n" + command + `
# A limit set here binds every workflow, the long ones too.
# event_loop:
#   max_iterations: 100
#   max_cost_usd: 20

# The proof detects how to run the tests, unless it is told.
` + found.proof() + `#   command: make test
#   task_command: make test-fast   # for a slow suite: what to run after each task
#   test_changes: ask              # you, and not a reviewer, approve each changed test

# ralph runs each gate itself, and refuses completion while one fails.
backpressure:
  gates:
` + found.gates()
}
