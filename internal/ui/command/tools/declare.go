package tools

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func declareCommand() *cli.Command {
	return &cli.Command{
		Name: "declare", ArgsUsage: "NAME...", HideHelpCommand: true,
		Usage: "tell the run that tests, globs or test settings change on purpose, for a reviewer to approve",
		Description: cmdline.Examples(`ralph tools test declare test_default_port --why "The spec moves the port to 8443"`,
			`ralph tools test declare "tests/export/**" pytest.ini --why "Export is removed"`),
		Flags:  []cli.Flag{&cli.StringFlag{Name: "why", Usage: "the `REASON` for the change"}, cmdline.LoopIDFlag()},
		Action: declareAction,
	}
}

func testChangeOf(c *cli.Context) ops.TestChange {
	return ops.TestChange{Names: c.Args().Slice(), Why: c.String("why"), Run: c.String("loop-id")}
}

func declareAction(c *cli.Context) error {
	change := testChangeOf(c)
	if err := declare(c, change); err != nil {
		return err
	}
	for _, name := range cmdline.Caller(c).UnknownTests(change) {
		cmdline.WarnTool(c, "found no test or file that "+strconv.Quote(name)+" names; if it is mistyped, declare the right name")
	}
	return cmdline.PrintPlain(c, "Declared "+strings.Join(change.Names, ", ")+". The change still needs approval.\n")
}

func declare(c *cli.Context, change ops.TestChange) error {
	run, err := job.FromEnv()
	if err != nil {
		return err
	}
	if run == nil {
		return cmdline.Caller(c).DeclareTests(change)
	}
	list, err := change.Declarations()
	if err != nil {
		return err
	}
	return job.Declarations(*run).Add(list...)
}
