package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
)

func cleanCommand() *cli.Command {
	return &cli.Command{
		Name:        "clean",
		Usage:       "remove old runs, with their logs and refs, and never a memory",
		Description: examples("ralph clean --dry-run", "ralph clean", "ralph clean --all --force"),
		Flags: []cli.Flag{
			toggle("dry-run", "say what would be removed, and remove nothing"),
			toggle("all", "remove the latest run too, and the latest that can be resumed"),
			toggle("force", "remove runs that hold unmerged work, or work saved by a rewind or an undo"),
		},
		Action: cleanAction,
	}
}

func cleanAction(c *cli.Context) error {
	if c.Args().Present() {
		return errors.New("clean takes no arguments; see what it would remove with --dry-run")
	}
	w, err := findCheckout()
	if err := errors.Join(err, refuseAgents("remove runs")); err != nil {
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
		return printPlain(c, "Nothing to clean.\n")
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
		return printPlain(c, "Keeping "+id+": it is running\n")
	case run.Wanted != "" && !c.Bool("all"):
		return printPlain(c, "Keeping "+id+": it is "+run.Wanted+" (--all removes it)\n")
	case unique != "" && !c.Bool("force"):
		return printPlain(c, "Keeping "+id+": it may hold the only copy of some work (--force removes it):"+unique+"\n")
	case unique != "":
		id += ", and the work on" + unique
	}
	if c.Bool("dry-run") {
		return printPlain(c, "Would remove "+id+"\n")
	}
	if err := run.Remove(); err != nil {
		return err
	}
	return printPlain(c, "Removed "+id+"\n")
}
