package queue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

// A row is an entry in JSON, or in the table.
type row struct {
	ops.Row
	// cost and remark are the table's.
	cost, remark string
}

func rowOf(e ops.Entry) row {
	r := row{Row: e.Row(), cost: e.Cost()}
	if r.remark = phrase.FirstLine(e.Reason); e.State == stored.Done {
		r.remark = cmp.Or(strings.ReplaceAll(pullOf(e.Entry), "\n", " "), r.remark)
	}
	return r
}

func listCommand() *cli.Command {
	return &cli.Command{
		Name:        "list",
		Usage:       "list the entries, in the order in which they were added",
		Description: cmdline.Examples("ralph queue list --format json"),
		Before:      cmdline.CheckOperandCount,
		Flags:       []cli.Flag{formatFlag()},
		Action:      listAction,
	}
}

func listAction(c *cli.Context) error {
	q, err := cmdline.Caller(c).Queue()
	if err != nil {
		return err
	}
	rows := make([]row, len(q.Entries))
	for i, e := range q.Entries {
		rows[i] = rowOf(e)
	}
	err = cmdline.PrintListing(c, rows, emptyQueue, []string{"ID", "STATE", "LEVEL", "COST", "SPEC", "REASON"}, func(r row) []string {
		return []string{r.ID, string(r.State), cmp.Or(string(r.Level), "-"), r.cost, r.Spec, cmp.Or(r.remark, "-")}
	})
	if err != nil || cmdline.WantsJSON(c) || len(rows) == 0 {
		return err
	}
	return cmdline.PrintPlain(c, "\n"+console.QueueState(q)+phrase.After("\nNext: ", mostPressing(q))+"\n")
}

// mostPressing returns the one command that a person who reads the list should type first, if any.
func mostPressing(q ops.Queue) string {
	for _, state := range []stored.State{stored.Waiting, stored.Failed, stored.Queued, stored.Done} {
		at := slices.IndexFunc(q.Entries, func(e ops.Entry) bool { return e.State == state && e.Next != "" })
		switch {
		case state == stored.Queued && q.Live:
			return ""
		case state == stored.Queued && at >= 0:
			return q.Command()
		case at >= 0:
			return q.Entries[at].Next
		}
	}
	return ""
}

func showCommand() *cli.Command {
	return &cli.Command{
		Name:            "show",
		Usage:           "say what has become of an entry, and what to type next",
		ArgsUsage:       "ID",
		Description:     cmdline.Examples("ralph queue show login"),
		HideHelpCommand: true,
		Before:          cmdline.CheckOperandCount,
		Flags:           []cli.Flag{formatFlag()},
		Action:          showAction,
	}
}

func showAction(c *cli.Context) error {
	d, err := cmdline.Caller(c).QueueEntry(c.Args().First())
	if err != nil {
		return err
	}
	if cmdline.WantsJSON(c) {
		return cmdline.PrintJSON(c.App.Writer, struct {
			ops.Row
			Path string `json:"path"`
		}{d.Row(), d.Path})
	}
	return cmdline.PrintPlain(c, account(d.Entry,
		fact{"Spec", d.Spec}, fact{"Workflow", strings.Join(strings.Fields(d.Workflow+" "+strings.Join(d.Params, " ")), " ")},
		fact{"Run", d.Run}, fact{"Copy", d.Path}, fact{"Notes", d.Papers}, fact{"Saved", phrase.After("the files that are in no commit, on ", d.Saved)}))
}
