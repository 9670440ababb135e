// Package loops holds the commands that list, merge and clear away runs.
package loops

import (
	"cmp"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

// Command is `ralph loops`.
func Command() *cli.Command {
	listFlags := func() []cli.Flag {
		return []cli.Flag{cmdline.Toggle("json", "print JSON"), cmdline.Toggle("all", "list merged, discarded and older runs too")}
	}
	return &cli.Command{
		Name:        "loops",
		Usage:       "look at this repository's runs",
		Description: cmdline.Examples("ralph loops list"),
		Flags:       listFlags(),
		Action:      listLoops,
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the checkout's runs, newest first, and then the parallel ones", Description: cmdline.Examples("ralph loops list --json"), Flags: listFlags(), Action: listLoops},
			loopsHistoryCommand(), loopsLogsCommand(), loopsDiffCommand(),
			loopsStopCommand(), loopsResumeCommand(),
			loopsMergeCommand(), loopsProcessCommand(), loopsDiscardCommand(), loopsPruneCommand(), loopsAttachCommand(),
		},
	}
}

type loopRow struct {
	ID       string `json:"id"`
	Status   string `json:"status"`
	Location string `json:"location"`
	Prompt   string `json:"prompt"`
	Age      string `json:"age,omitempty"`
	Spec     string `json:"spec,omitempty"`
	Branch   string `json:"branch,omitempty"`
	// Merge says why a merge failed.
	Merge string `json:"merge,omitempty"`
}

func listLoops(c *cli.Context) error {
	runs, err := cmdline.Caller(c).Runs(c.Bool("all"))
	if err != nil {
		return err
	}
	rows := make([]loopRow, len(runs))
	for i, run := range runs {
		rows[i] = rowOf(run)
	}
	if c.Bool("json") {
		return cmdline.PrintJSONArray(c.App.Writer, rows)
	}
	if len(rows) == 0 {
		return cmdline.PrintPlain(c, "No loops found.\n")
	}
	table := [][]string{{"ID", "STATUS", "LOCATION", "AGE", "BRANCH", "SPEC", "PROMPT"}}
	for _, row := range rows {
		table = append(table, []string{row.ID, row.Status, row.Location, row.Age, cmp.Or(row.Branch, "-"), cmp.Or(row.Spec, "-"), row.Prompt})
	}
	return cmdline.PrintTable(c.App.Writer, table)
}

func rowOf(run ops.Listed) loopRow {
	const promptWidth = 60
	row := loopRow{ID: run.ID, Status: run.State, Location: "(in-place)", Prompt: plain.Line(run.Prompt, promptWidth)}
	row.Spec, row.Branch = run.Spec, run.Branch
	if run.Err != nil {
		row.Prompt = run.Err.Error()
	}
	if !run.Updated.IsZero() {
		row.Age = phrase.Duration(time.Since(run.Updated))
	}
	if run.HoldsCheckout {
		// These are the words that scripts written for ralph-orchestrator look for.
		row.ID, row.Status = "(primary)", string(history.Running)
	}
	if p := run.Parallel; p != nil {
		row.Location, row.Branch, row.Merge = cmp.Or(run.Path, "(removed)"), p.Branch(), p.Why
	}
	if run.Away {
		row.Location = "(workers)"
	}
	return row
}
