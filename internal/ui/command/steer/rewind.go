package steer

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

// RewindCommand is `ralph rewind`.
func RewindCommand() *cli.Command {
	return &cli.Command{
		Name:        "rewind",
		Usage:       "put the files, the branch and the run back to the end of an iteration, keeping all on a ref",
		ArgsUsage:   "ITERATION",
		Description: cmdline.Examples("ralph rewind 3", "ralph rewind 0 --yes", "ralph rewind 3 --yes && ralph run --continue -H hats/edited.yml"),
		Flags:       []cli.Flag{cmdline.Toggle("yes", "do it without asking", "y"), cmdline.LoopIDFlag()},
		Action:      rewindAction,
	}
}

func rewindAction(c *cli.Context) error {
	if c.NArg() != 1 {
		return errors.New("say which iteration to go back to the end of, or 0 for the start; `ralph loops history` lists them")
	}
	iteration, err := cmdline.ParseIteration(c.Args().First())
	if err != nil {
		return err
	}
	run, err := cmdline.FindRun(c)
	if err != nil {
		return err
	}
	rewound, err := run.Rewind(c.Context, iteration, func(proposal *ops.RewindProposal) error {
		err := cmdline.PrintPlain(c, describeRewind(run, proposal))
		if err == nil && !c.Bool("yes") && !cmdline.Agreed("Rewind?") {
			err = errors.New("nothing was changed; add --yes to rewind")
		}
		return err
	})
	if rewound == nil {
		return err
	}
	return errors.Join(err, cmdline.PrintPlain(c, describeRecovery(rewound)))
}

func describeRewind(run ops.Run, p *ops.RewindProposal) string {
	const mostPaths, width = 8, 100
	lines := []string{fmt.Sprintf("Rewinding %s to the end of iteration %d (%s):", run.ID, p.Iteration, p.Hat)}
	if p.Iteration == 0 {
		lines[0] = "Rewinding " + run.ID + " to its start:"
	}
	lines = append(lines, "takes "+phrase.Count(p.Turns, "later iteration")+" out of the run")
	if p.CostUSD > 0 {
		lines[1] += ", and " + history.Dollars(p.CostUSD) + " out of its cost"
	}
	if len(p.Paths) > 0 {
		paths := strings.Join(lists.First(p.Paths, mostPaths), ", ")
		if len(p.Paths) > mostPaths {
			paths += ", …"
		}
		lines = append(lines, "puts back "+phrase.Count(len(p.Paths), "file")+": "+paths)
	}
	if p.OtherBranch {
		lines = append(lines, "moves no branch, because another is checked out now")
	} else if len(p.Commits) > 0 {
		lines = append(lines, "takes "+phrase.Count(len(p.Commits), "commit")+" off the branch")
	}
	for _, text := range p.Guidance {
		lines = append(lines, "drops your later guidance: "+plain.Line(text, width))
	}
	for _, text := range p.Revived {
		lines = append(lines, "brings back guidance that you withdrew: "+plain.Line(text, width))
	}
	return strings.Join(append(lines, "saves everything first, and keeps all memories\n"), "\n  ")
}

func describeRecovery(r *ops.Rewound) string {
	lines := []string{"\nRewound. Every file as it was, your own edits included, is on " + r.Ref + ". To get back"}
	if r.Head != "" && !r.Proposal.OtherBranch {
		lines = append(lines, "  the later commits:  git branch before-rewind-"+git.ShortHash(r.Head)+" "+r.Head)
	}
	lines = append(lines, "  a file:             git restore --source="+r.Ref+" -- PATH")
	for _, ref := range r.WorktreeRefs {
		lines = append(lines, "The work in an item's worktree is on "+ref)
	}
	if r.MovedTo != "" {
		lines = append(lines, "What no snapshot could hold is moved to "+r.MovedTo)
	}
	if len(r.Left) > 0 {
		lines = append(lines, "These are not put back, for want of a copy: "+strings.Join(r.Left, ", "))
	}
	lines = append(lines, "The later journal, logs and scratchpads are in "+r.Dir)
	if r.Next != "" {
		lines = append(lines, "Next: "+r.Next)
	}
	return strings.Join(lines, "\n") + "\n"
}
