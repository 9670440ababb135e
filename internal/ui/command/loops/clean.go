package loops

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func CleanCommand() *cli.Command {
	return &cli.Command{
		Name:        "clean",
		Usage:       "remove old runs, with their logs and refs, and never a memory",
		Description: cmdline.Examples("ralph clean --dry-run", "ralph clean", "ralph clean --all --force"),
		Flags: []cli.Flag{
			cmdline.Toggle("dry-run", "say what would be removed, and remove nothing"),
			cmdline.Toggle("all", "remove the latest run too, and the latest that can be resumed"),
			cmdline.Toggle("force", "remove runs that hold unmerged work, or work saved by a rewind or an undo"),
		},
		Action: cleanAction,
	}
}

func cleanAction(c *cli.Context) error {
	if c.Args().Present() {
		return errors.New("clean takes no arguments; see what it would remove with --dry-run")
	}
	w, err := cmdline.FindCheckout()
	if err := errors.Join(err, cmdline.RefuseAgents("remove runs")); err != nil {
		return err
	}
	// The lock keeps a run from being resumed as it is removed. A live run does that too.
	var live string
	if len(w.Runs()) > 0 {
		lock, err := w.Lock(c.Context, false)
		if busy, ok := errors.AsType[*workspace.BusyError](err); ok && busy.Holder.Run != "" {
			live = busy.Holder.Run
		} else if err != nil {
			return err
		} else {
			defer lock.Release()
		}
	}
	candidates, err := ops.Survey(w, live)
	if err != nil {
		return err
	}
	if len(candidates) == 0 {
		return cmdline.PrintPlain(c, "Nothing to clean.\n")
	}
	for _, candidate := range candidates {
		err = errors.Join(err, cleanRun(c, candidate))
	}
	return err
}

func cleanRun(c *cli.Context, run ops.Candidate) error {
	id, unique := run.Run.ID, strings.Join(append([]string{""}, run.Unique...), "\n  ")
	switch {
	case run.Live:
		return cmdline.PrintPlain(c, "Keeping "+id+": it is running\n")
	case run.Wanted != "" && !c.Bool("all"):
		return cmdline.PrintPlain(c, "Keeping "+id+": it is "+run.Wanted+" (--all removes it)\n")
	case unique != "" && !c.Bool("force"):
		return cmdline.PrintPlain(c, "Keeping "+id+": it may hold the only copy of some work (--force removes it):"+unique+"\n")
	case unique != "":
		id += ", and the work on" + unique
	}
	if c.Bool("dry-run") {
		return cmdline.PrintPlain(c, "Would remove "+id+"\n")
	}
	if err := run.Remove(); err != nil {
		return err
	}
	return cmdline.PrintPlain(c, "Removed "+id+"\n")
}
