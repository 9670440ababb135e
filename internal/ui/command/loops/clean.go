package loops

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// CleanCommand is `ralph clean`.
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
	how := ops.Cleaning{All: c.Bool("all"), Force: c.Bool("force"), DryRun: c.Bool("dry-run")}
	runs, err := cmdline.Caller(c).Clean(c.Context, how)
	if len(runs) == 0 && err == nil {
		return cmdline.PrintPlain(c, "Nothing to clean.\n")
	}
	for _, run := range runs {
		err = errors.Join(err, cmdline.PrintPlain(c, describeCleaned(run, how)+"\n"))
	}
	return err
}

var whyKept = map[ops.KeepReason]string{
	ops.KeptLive:      "it is running",
	ops.KeptLatest:    "it is the latest run (--all removes it)",
	ops.KeptResumable: "it is the latest run that can be resumed (--all removes it)",
	ops.KeptQueued:    "its entry is in the queue (`ralph queue remove` takes that out)",
}

func describeCleaned(run ops.Cleaned, how ops.Cleaning) string {
	what, unique := run.ID, strings.Join(append([]string{""}, run.Unique...), "\n  ")
	switch {
	case run.Kept == ops.KeptUnique:
		return "Keeping " + what + ": it may hold the only copy of some work (--force removes it):" + unique
	case run.Kept != "":
		return "Keeping " + what + ": " + whyKept[run.Kept]
	case unique != "":
		what += ", and the work on" + unique
	}
	if how.DryRun {
		return "Would remove " + what
	}
	return "Removed " + what
}
