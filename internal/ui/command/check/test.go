package check

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/check/cases"
	"github.com/ralph/ralph/internal/check/checker"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// TestCommand is `ralph test`.
func TestCommand() *cli.Command {
	return &cli.Command{
		Name:      "test",
		Usage:     "run a workflow's test cases, with no process and no token",
		ArgsUsage: "[FILE...]",
		Description: cmdline.Examples("ralph test", "ralph test -H builtin:greenfield --strict", "ralph test hats/mine.test.yml --case rework -v",
			"ralph test --export run > last-night.test.yml", "ralph test --export check -H hats/mine.yml"),
		Flags: cmdline.WorkflowFlags(
			cmdline.Toggle("strict", "fail if an edge of the workflow is in no case"),
			&cli.StringFlag{Name: "case", Usage: "run only the cases whose names contain `TEXT`"},
			&cli.StringFlag{Name: "export", Usage: "print cases made from `SOURCE`: run (a real run) or check (the checker's traces)"},
			cmdline.LoopIDFlag(),
		),
		Action: testAction,
	}
}

func testAction(c *cli.Context) error {
	switch source := c.String("export"); {
	case source == "run":
		return exportRun(c)
	case source == "check":
		return exportCheck(c)
	case c.IsSet("export"):
		return fmt.Errorf("--export takes run or check, not %q", source)
	}
	suites, err := cases.Open(c.Args().Slice(), cmdline.Caller(c).ConfigRequest(cmdline.Config(c), cmdline.Notify))
	if err != nil {
		return err
	}
	t := &tally{Context: c}
	for _, suite := range suites {
		t.run(suite)
	}
	if t.passed+t.failed == 0 {
		return fmt.Errorf("no case has %q in its name", c.String("case"))
	}
	fmt.Fprintf(&t.text, "%d passed, %d failed.\n", t.passed, t.failed)
	if err = cmdline.PrintPlain(c, t.text.String()); err == nil && (t.failed > 0 || c.Bool("strict") && t.uncovered > 0) {
		return cmdline.ExitStatus(1)
	}
	return err
}

// A tally runs suites, and gathers what is to be said of them.
type tally struct {
	*cli.Context
	text                      strings.Builder
	passed, failed, uncovered int
}

func (t *tally) run(suite *cases.Suite) {
	var results []cases.Result
	for _, c := range suite.Cases {
		if strings.Contains(strings.ToLower(c.Name), strings.ToLower(t.String("case"))) {
			results = append(results, c.Run())
			t.count(results[len(results)-1])
		}
	}
	if t.IsSet("case") {
		return
	}
	edges := cases.Coverage(suite.Workflow, results)
	missing := cases.Uncovered(edges)
	t.uncovered += len(missing)
	fmt.Fprintf(&t.text, "\n%s: %d of %s covered\n", cmp.Or(suite.Name, "the plain loop"), len(edges)-len(missing), phrase.Count(len(edges), "edge"))
	for _, edge := range missing {
		fmt.Fprintf(&t.text, "  not covered: %s\n", edge)
	}
	t.text.WriteString("\n")
}

func (t *tally) count(r cases.Result) {
	verdict := "ok"
	if len(r.Failures) > 0 {
		verdict = "FAIL"
		t.failed++
	} else {
		t.passed++
	}
	fmt.Fprintf(&t.text, "%-4s  %s\n", verdict, r.Name)
	if len(r.Failures) > 0 || t.Bool("verbose") {
		for line := range strings.Lines(r.Render()) {
			t.text.WriteString("      " + line)
		}
	}
}

func exportRun(c *cli.Context) error {
	run, err := cmdline.FindRun(c)
	if err != nil {
		return err
	}
	draft, workflow, err := cases.FromJournal(run.Journal())
	if err != nil {
		return err
	}
	if !draft.Passes(workflow) {
		cmdline.Warn("the case does not replay as it stands; was the workflow edited during the run?")
	}
	_, err = fmt.Fprint(c.App.Writer, cases.Write(cases.NameOf(workflow), draft))
	return err
}

func exportCheck(c *cli.Context) error {
	workflow, err := cmdline.LoadToInspect(c)
	if err != nil {
		return err
	}
	drafts := cases.FromReport(workflow, checker.Check(workflow, checker.Thorough))
	if len(drafts) == 0 {
		return errors.New("the checker has no trace to export; `ralph hats validate` says why")
	}
	_, err = fmt.Fprint(c.App.Writer, cases.Write(cases.NameOf(workflow), drafts...))
	return err
}
