package loops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

func forceRemovalFlag() cli.Flag {
	return cmdline.Toggle("force", "remove unmerged work too, once it is saved on a ref", "yes", "y")
}

func loopsDiscardCommand() *cli.Command {
	return &cli.Command{
		Name:        "discard",
		Usage:       "remove a parallel run's worktree and branch",
		ArgsUsage:   "ID",
		Description: cmdline.Examples("ralph loops discard calm-otter --force"),
		Flags:       []cli.Flag{forceRemovalFlag()},
		Action:      onParallel(discardLoop),
	}
}

func loopsPruneCommand() *cli.Command {
	return &cli.Command{
		Name:        "prune",
		Usage:       "remove the worktrees of parallel runs that are over, where nothing is lost",
		Description: cmdline.Examples("ralph loops prune"),
		Flags:       []cli.Flag{forceRemovalFlag()},
		Action:      pruneLoops,
	}
}

func loopsAttachCommand() *cli.Command {
	return &cli.Command{
		Name:        "attach",
		Usage:       "open a shell in a parallel run's worktree",
		ArgsUsage:   "ID",
		Description: cmdline.Examples("ralph loops attach calm-otter"),
		Action:      onParallel(attachLoop),
	}
}

func discardLoop(ctx context.Context, c *cli.Context, w *workspace.Workspace) error {
	removal, err := parallel.Discard(ctx, w, c.Bool("force"))
	if parallel.WouldLose(err) {
		return fmt.Errorf("%w; --force saves that on a ref, and then removes it", err)
	} else if err != nil {
		return err
	}
	return cmdline.PrintPlain(c, fmt.Sprintf("Removed %s and its worktree.\n%s", w.Parallel.Branch(), savedText(removal)))
}

func pruneLoops(c *cli.Context) error {
	checkout, err := cmdline.FindCheckout()
	if err := errors.Join(err, cmdline.CheckOperandCount(c), cmdline.RefuseAgents("prune runs")); err != nil {
		return err
	}
	removed, kept := 0, 0
	for _, w := range checkout.Parallels() {
		if w.Parallel.Closed() && !w.Parallel.Present() {
			continue
		}
		if err := pruneLoop(c, w); err != nil {
			kept++
			cmdline.Notify(fmt.Sprintf("kept %s: %v", w.RunName(), err))
		} else {
			removed++
		}
	}
	return cmdline.PrintPlain(c, fmt.Sprintf("Pruned %s, and kept %d.\n", phrase.Count(removed, "worktree"), kept))
}

func pruneLoop(c *cli.Context, w *workspace.Workspace) error {
	past, err := parallel.Latest(w)
	resumable := err == nil && !past.Live && past.State() != history.Completed && w.Parallel.Present() && !w.Parallel.Closed()
	if resumable && !c.Bool("force") {
		return errors.New("its run can still be continued; --force removes it")
	}
	return discardLoop(c.Context, c, w)
}

// attachLoop becomes the shell, which then has the terminal and its signals to itself.
func attachLoop(_ context.Context, _ *cli.Context, w *workspace.Workspace) error {
	if err := os.Chdir(w.Root); err != nil {
		return fmt.Errorf("cannot enter the worktree: %w", err)
	}
	shell, err := exec.LookPath(cmp.Or(os.Getenv("SHELL"), "/bin/sh"))
	if err := errors.Join(err, os.Setenv("PWD", w.Root)); err != nil {
		return err
	}
	cmdline.Notify(fmt.Sprintf("this shell is in %s, on the branch %s; `exit` leaves it", w.Root, w.Parallel.Branch()))
	return syscall.Exec(shell, []string{shell}, os.Environ())
}
