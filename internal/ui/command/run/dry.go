package run

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/author"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func dryRun(c *cli.Context, request ops.Request) error {
	preview, err := cmdline.Caller(c).Preview(request, cmdline.Notify)
	if err != nil {
		return err
	}
	warnOfRefusal(preview.NoPrompt)
	for _, warning := range preview.Warnings {
		cmdline.PrintWarning(warning)
	}
	warnOfRefusal(preview.Refusal)
	out, workflow := c.App.Writer, preview.Workflow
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
	if preview.Hat == "" {
		return cmdline.PrintPlain(c, "\nThe first prompt depends on a command's output or on an answer, so it cannot be shown.\n")
	}
	return cmdline.PrintPlain(c, fmt.Sprintf("\nFirst prompt, for %s:\n\n%s", preview.Hat, preview.Prompt))
}

func warnOfRefusal(err error) {
	if err != nil {
		cmdline.Warn("a real run would be refused: " + err.Error())
	}
}
