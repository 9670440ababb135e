package loops

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

func loopsMergeCommand() *cli.Command {
	return &cli.Command{
		Name:        "merge",
		Aliases:     []string{"retry"},
		Usage:       "merge a parallel run's branch into the checkout, if its gates pass there",
		ArgsUsage:   "ID",
		Description: cmdline.Examples("ralph loops merge calm-otter"),
		Flags:       []cli.Flag{cmdline.Toggle("force", "merge a run that has not completed")},
		Action:      onParallel(mergeLoop),
	}
}

func loopsProcessCommand() *cli.Command {
	return &cli.Command{
		Name:        "process",
		Usage:       "make the merges that are queued",
		Description: cmdline.Examples("ralph loops process"),
		Action: func(c *cli.Context) error {
			checkout, err := cmdline.FindCheckout()
			if err != nil {
				return err
			}
			if holder := checkout.Holder(); holder != nil {
				return &workspace.BusyError{Holder: *holder}
			}
			ctx, stop := cmdline.Interruptible(c.Context)
			defer stop()
			if !MergeQueued(ctx, c, checkout) {
				return cmdline.ExitStatus(1)
			}
			return cmdline.PrintPlain(c, "No merge is queued now.\n")
		},
	}
}

// onParallel makes the action of a command whose operand is a parallel run.
func onParallel(action func(context.Context, *cli.Context, *workspace.Workspace) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if err := errors.Join(cmdline.CheckOperandCount(c), cmdline.RefuseAgents(c.Command.Name+" a run")); err != nil {
			return err
		}
		w, err := cmdline.FindParallel(c.Args().First())
		if err != nil {
			return err
		}
		if p := w.Parallel; p.Closed() && !p.Present() {
			return fmt.Errorf("the run %s is %s already, and its worktree is gone", p.Name, p.Merge)
		}
		ctx, stop := cmdline.Interruptible(c.Context)
		defer stop()
		return action(ctx, c, w)
	}
}

func mergeLoop(ctx context.Context, c *cli.Context, w *workspace.Workspace) error {
	past, err := parallel.Latest(w)
	if err != nil {
		return err
	}
	if state := past.State(); state != history.Completed && !past.Live && !c.Bool("force") {
		return fmt.Errorf("the run %s has not completed (it is %s); go on with `ralph run --continue --loop-id %[1]s`, or merge it as it is with --force", w.RunName(), state)
	}
	result, err := parallel.Merge(ctx, w)
	if errors.Is(err, parallel.ErrQueued) {
		return cmdline.PrintPlain(c, QueuedLine(w.Parallel)+"\n")
	}
	if err == nil {
		err = cmdline.PrintPlain(c, mergedText(w.Parallel, result))
	}
	// Another merge may have joined the queue behind this one.
	if checkout, openErr := w.Checkout(); openErr == nil {
		MergeQueued(ctx, c, checkout)
	}
	return err
}

// MergeQueued reports whether every merge that it tried went well.
func MergeQueued(ctx context.Context, c *cli.Context, checkout *workspace.Workspace) bool {
	ok := true
	parallel.MergeQueued(ctx, checkout, func(w *workspace.Workspace, result parallel.Result, err error) {
		text := mergedText(w.Parallel, result)
		if err != nil {
			text, ok = fmt.Sprintf("%s is not merged, and needs review: %v\n", w.RunName(), err), false
		}
		// A closed terminal must not stop the other merges.
		_ = cmdline.PrintPlain(c, text)
	})
	return ok
}

func QueuedLine(p *workspace.Parallel) string {
	return fmt.Sprintf("The checkout is busy, so %s is queued: it is merged when the run there ends.", p.Branch())
}

func mergedText(p *workspace.Parallel, result parallel.Result) string {
	text := fmt.Sprintf("Merged %s: %s changed.\n", p.Branch(), phrase.Count(len(result.Paths), "file"))
	if result.Kept != nil {
		text += fmt.Sprintf("Its worktree is kept, since %v\n", result.Kept)
	}
	return text + savedText(result.Removal)
}

func savedText(removal parallel.Removal) string {
	if len(removal.Saved) == 0 {
		return ""
	}
	return fmt.Sprintf("What was not merged is saved on %s; to get it back: git switch -c BRANCH %s\n", strings.Join(removal.Saved, ", "), removal.Saved[len(removal.Saved)-1])
}
