package run

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/author"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// dryRun shows what a run would do. What would stop it is only a warning here,
// since the machine that shows a workflow need not be the one to run it.
func dryRun(c *cli.Context, w *workspace.Workspace, workflow *hats.Workflow, started eventloop.Started) error {
	if err := vet(c, w, workflow); err != nil {
		cmdline.Warn("a real run would be refused: " + err.Error())
	}
	out := c.App.Writer
	fmt.Fprintf(out, "Dry run: no agent is started.\n\nHats, from %s to %s:\n", workflow.Loop.StartingEvent, workflow.Loop.CompletionPromise)
	if err := author.PrintHats(out, workflow); err != nil {
		return err
	}
	fmt.Fprintln(out, "\nSettings:")
	rows := [][]string{{"KEY", "VALUE", "FROM"}}
	for _, setting := range workflow.Settings {
		rows = append(rows, []string{setting.Key, plain.Line(setting.Value, 60), setting.Origin})
	}
	if err := cmdline.PrintTable(out, rows); err != nil {
		return err
	}
	started.Run.ID = "dry-run"
	hat, prompt, err := session.FirstPrompt(w, workflow, started)
	if hat == "" {
		fmt.Fprintln(out, "\nThe first prompt depends on a command's output or on an answer, so it cannot be shown.")
		return err
	}
	_, err = fmt.Fprintf(out, "\nFirst prompt, for %s:\n\n%s", hat, plain.Text(prompt))
	return err
}
