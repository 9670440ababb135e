package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func progressCommand() *cli.Command {
	return &cli.Command{
		Name:        "progress",
		Usage:       "check that a log has a DONE line for each task of a plan, and a final SUMMARY",
		ArgsUsage:   "LOG",
		Description: cmdline.Examples("ralph tools progress specs/login/progress.txt --plan specs/login/tasks.md"),
		Flags:       []cli.Flag{&cli.StringFlag{Name: "plan", Usage: "the `PATH` of the plan"}},
		Before:      cmdline.CheckOperandCount,
		Action:      progressAction,
	}
}

func progressAction(c *cli.Context) error {
	if c.String("plan") == "" {
		return errors.New("--plan is missing: name the file that lists the tasks")
	}
	if err := checkProgress(c.Args().First(), c.String("plan")); err != nil {
		return err
	}
	return cmdline.PrintPlain(c, c.Args().First()+" accounts for every task\n")
}

func checkProgress(path, planPath string) error {
	p, err := plan.Read(planPath)
	if err != nil {
		return err
	}
	log, err := files.Read(path, maxRecord)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if gaps := plan.LogGaps(log, p.Tasks); len(gaps) > 0 {
		return fmt.Errorf("%s does not account for the tasks in %s:\n- %s", path, p.Path, strings.Join(gaps, "\n- "))
	}
	return nil
}
