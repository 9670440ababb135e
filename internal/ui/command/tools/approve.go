package tools

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func approveCommand() *cli.Command {
	return &cli.Command{
		Name: "approve", ArgsUsage: "[NAME...]", HideHelpCommand: true,
		Usage:       "approve a run's changes to tests; in a run hat, those in the proof on standard input",
		Description: cmdline.Examples("ralph tools test approve test_default_port", "ralph tools test approve --by reviewer < proof.json"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "by", Value: job.ByReviewer, Usage: "in a run hat, `WHO` approved: reviewer or person"},
			&cli.StringFlag{Name: "why", Usage: "the `REASON` for a change that nobody declared"},
			cmdline.LoopIDFlag(),
		},
		Action: approveAction,
	}
}

func approveAction(c *cli.Context) error {
	run, err := job.FromEnv()
	if err != nil {
		return err
	}
	if run != nil {
		return approveSeen(c, *run)
	}
	change := testChangeOf(c)
	if err := cmdline.Caller(c).ApproveTests(change); err != nil {
		return err
	}
	return cmdline.PrintPlain(c, "Approved "+strings.Join(change.Names, ", ")+" for this run.\n")
}

// approveSeen approves the declared changes of a proof, and no later edit of them.
func approveSeen(c *cli.Context, run job.Context) error {
	by := c.String("by")
	if by != job.ByReviewer && by != job.ByPerson || c.NArg() > 0 {
		return errors.New("a run hat approves what was seen: give --by reviewer or --by person, no names, and the proof on standard input")
	}
	payload, err := readPayload(c)
	if err != nil {
		return err
	}
	var seen job.Outcome
	if err := json.Unmarshal(payload, &seen); err != nil {
		return errors.New("standard input is not a proof: give what `ralph prove --format json` printed")
	}
	var approvals []job.Declaration
	var names []string
	for _, change := range seen.TestChanges {
		if change.Status == job.Declared && change.Digest != "" {
			approvals = append(approvals, job.Declaration{Name: change.Name, Why: change.Why, By: by, Digest: change.Digest})
			names = append(names, change.Name)
		}
	}
	if len(approvals) == 0 {
		return errors.New("no change in the proof on standard input awaits approval")
	}
	if err := job.Declarations(run).Add(approvals...); err != nil {
		return err
	}
	return printSummary(c, "the "+by+" approved the changes to "+strings.Join(names, ", "))
}
