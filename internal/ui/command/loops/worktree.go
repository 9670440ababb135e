package loops

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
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
		Before:      cmdline.CheckOperandCount,
		Action:      discardLoop,
	}
}

func loopsPruneCommand() *cli.Command {
	return &cli.Command{
		Name:        "prune",
		Usage:       "remove the worktrees of parallel runs that are over, where nothing is lost",
		Description: cmdline.Examples("ralph loops prune"),
		Flags:       []cli.Flag{forceRemovalFlag()},
		Before:      cmdline.CheckOperandCount,
		Action:      pruneLoops,
	}
}

func loopsAttachCommand() *cli.Command {
	return &cli.Command{
		Name:        "attach",
		Usage:       "open a shell in a parallel run's worktree",
		ArgsUsage:   "ID",
		Description: cmdline.Examples("ralph loops attach calm-otter"),
		Before:      cmdline.CheckOperandCount,
		Action:      attachLoop,
	}
}

func discardLoop(c *cli.Context) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	removal, err := cmdline.Caller(c).Discard(ctx, c.Args().First(), c.Bool("force"))
	if err != nil {
		return err
	}
	return cmdline.PrintPlain(c, console.Removal(removal))
}

func pruneLoops(c *cli.Context) error {
	all, err := cmdline.Caller(c).Prune(c.Context, c.Bool("force"))
	if err != nil {
		return err
	}
	var removed []string
	for _, removal := range all {
		if removal.Kept != nil {
			cmdline.Notify(fmt.Sprintf("kept %s: %v", removal.Parallel.Name, removal.Kept))
		} else {
			removed = append(removed, console.Removal(removal))
		}
	}
	count := fmt.Sprintf("Pruned %s, and kept %d.\n", phrase.Count(len(removed), "worktree"), len(all)-len(removed))
	return cmdline.PrintPlain(c, strings.Join(removed, "")+count)
}

// attachLoop becomes the shell, which then has the terminal and its signals to itself.
func attachLoop(c *cli.Context) error {
	w, err := cmdline.Caller(c).Attach(c.Args().First())
	if err != nil {
		return err
	}
	if err := os.Chdir(w.Root); err != nil {
		return fmt.Errorf("cannot enter the worktree: %w", err)
	}
	shell, err := exec.LookPath(cmp.Or(os.Getenv("SHELL"), "/bin/sh"))
	if err := errors.Join(err, os.Setenv("PWD", w.Root)); err != nil {
		return err
	}
	cmdline.Notify(fmt.Sprintf("this shell is in %s, on the branch %s; `exit` leaves it", w.Root, w.Parallel.Branch()))
	return syscall.Exec(shell, []string{shell}, workcopy.Environ(w.Root, os.Environ()))
}
