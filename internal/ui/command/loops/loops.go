// Package loops holds the commands that list, merge and clear away runs.
package loops

import (
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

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
	Branch   string `json:"branch,omitempty"`
	// Merge says why a merge failed.
	Merge string `json:"merge,omitempty"`
}

func listLoops(c *cli.Context) error {
	const newest = 10
	w, err := cmdline.FindCheckout()
	if err != nil {
		return err
	}
	runs := w.Runs()
	if !c.Bool("all") {
		runs = cmdline.FirstN(runs, newest)
	}
	rows := make([]loopRow, len(runs))
	for i, run := range runs {
		rows[i] = describeLoop(w, run)
	}
	for _, other := range w.Parallels() {
		if c.Bool("all") || !other.Parallel.Closed() || other.Parallel.Present() {
			rows = append(rows, describeParallel(w, other))
		}
	}
	if c.Bool("json") {
		return cmdline.PrintJSONArray(c.App.Writer, rows)
	}
	if len(rows) == 0 {
		return cmdline.PrintPlain(c, "No loops found.\n")
	}
	table := [][]string{{"ID", "STATUS", "LOCATION", "AGE", "PROMPT"}}
	for _, row := range rows {
		table = append(table, []string{row.ID, row.Status, row.Location, row.Age, row.Prompt})
	}
	return cmdline.PrintTable(c.App.Writer, table)
}

func describeLoop(w *workspace.Workspace, run workspace.Run) loopRow {
	const promptWidth = 60
	row := loopRow{ID: run.ID, Location: "(in-place)"}
	past, err := history.Load(w, run, nil)
	if err != nil {
		row.Status, row.Prompt = "unreadable", err.Error()
		return row
	}
	row.Status, row.Prompt = string(past.State()), plain.Line(past.Loop.Run().Prompt, promptWidth)
	row.Age = phrase.Duration(time.Since(past.At))
	if past.Live && w.Parallel == nil && past.Loop.Status().Ending == nil {
		// These are the words that scripts written for ralph-orchestrator look for.
		row.ID, row.Status = "(primary)", string(history.Running)
	}
	return row
}

func describeParallel(checkout, w *workspace.Workspace) (row loopRow) {
	p := w.Parallel
	run, err := w.Latest()
	if err == nil {
		row = describeLoop(w, run)
	}
	row.ID, row.Location, row.Branch, row.Merge = p.Name, strings.TrimPrefix(p.Top(), checkout.Root+"/"), p.Branch(), p.Why
	switch live := w.Holder() != nil; {
	case p.Merge != "" && (!live || p.Merge == workspace.Merging):
		row.Status = string(p.Merge)
	case live && err != nil:
		row.Status = string(history.Running)
	case err != nil || !p.Present():
		row.Status = "orphan"
	}
	if !p.Present() {
		row.Location = "(removed)"
	}
	return row
}
