package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// maxRecord is the largest log or notes file that is read.
const maxRecord = 64 << 20

func progressCommand() *cli.Command {
	return &cli.Command{
		Name:        "progress",
		Usage:       "check that a log has a DONE line for each task of a plan, and a final SUMMARY",
		ArgsUsage:   "LOG",
		Description: cmdline.Examples("ralph tools progress specs/login/progress.txt --plan specs/login/tasks.md"),
		Flags:       []cli.Flag{&cli.StringFlag{Name: "plan", Usage: "the `PATH` of the plan"}},
		Action:      progressAction,
	}
}

func progressAction(c *cli.Context) error {
	if err := cmdline.CheckOperandCount(c); err != nil {
		return err
	}
	if c.String("plan") == "" {
		return errors.New("--plan is missing: name the file that lists the tasks")
	}
	p, err := plan.Read(c.String("plan"))
	if err != nil {
		return err
	}
	path := c.Args().First()
	log, err := files.Read(path, maxRecord)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if gaps := plan.Gaps(log, p.Tasks); len(gaps) > 0 {
		return fmt.Errorf("%s does not account for the tasks in %s:\n- %s", path, p.Path, strings.Join(gaps, "\n- "))
	}
	return cmdline.PrintPlain(c, path+" accounts for every task\n")
}

func archiveCommand() *cli.Command {
	return &cli.Command{
		Name:        "archive",
		Usage:       "copy a Markdown file without replacing anyone's work, and print where it went",
		ArgsUsage:   "FILE COPY",
		Description: cmdline.Examples("ralph tools archive .ralph/agent/scratchpad.md specs/login/notes.md"),
		Action:      archiveAction,
	}
}

func archiveAction(c *cli.Context) error {
	if err := cmdline.CheckOperandCount(c); err != nil {
		return err
	}
	text, err := files.Read(c.Args().First(), maxRecord)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("%s is missing or empty, so there is nothing to archive", c.Args().First())
	}
	place, err := plan.Archive(text, c.Args().Get(1), os.Getenv("RALPH_LOOP_ID"))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, place)
	return err
}
