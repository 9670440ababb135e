package author

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func hatsValidateCommand() *cli.Command {
	return &cli.Command{
		Name:        "validate",
		Usage:       "find a workflow's mistakes, each with the shortest run that leads to it",
		Description: cmdline.Examples("ralph hats validate -H hats/mine.yml", "ralph hats validate --strict --param max_tries=1"),
		Flags:       cmdline.WorkflowFlags(cmdline.Toggle("strict", "fail on a warning too"), cmdline.FormatFlag("human", "json")),
		Action:      validateHats,
	}
}

func validateHats(c *cli.Context) error {
	defer cmdline.CollectLess()()
	if c.Args().Present() {
		return fmt.Errorf("name the workflow with -H, as in: ralph hats validate -H %s", c.Args().First())
	}
	workflow, err := cmdline.LoadToInspect(c)
	if faults, ok := errors.AsType[hats.Diagnostics](err); ok && cmdline.WantsJSON(c) {
		unchecked := checker.Report{Findings: asFindings(faults), Fewest: -1, Assumptions: []string{}}
		return cmp.Or(cmdline.PrintJSON(c.App.Writer, unchecked), error(cmdline.ExitStatus(1)))
	}
	if err != nil {
		return err
	}
	report := checker.Check(workflow, checker.Thorough)
	report.Findings = append(asFindings(workflow.Warnings), report.Findings...)
	valid := report.Count(hats.Error) == 0 && (!c.Bool("strict") || report.Count(hats.Warning) == 0)
	if cmdline.WantsJSON(c) {
		err = cmdline.PrintJSON(c.App.Writer, report)
	} else {
		err = cmdline.PrintPlain(c, validationText(report, valid))
	}
	if err == nil && !valid {
		return cmdline.ExitStatus(1)
	}
	return err
}

func asFindings(diagnostics hats.Diagnostics) []checker.Finding {
	findings := []checker.Finding{} // never null in JSON
	for _, d := range diagnostics {
		findings = append(findings, checker.Finding{Diagnostic: d})
	}
	return findings
}

func validationText(report *checker.Report, valid bool) string {
	var text strings.Builder
	for _, f := range report.Findings {
		text.WriteString(f.Render() + "\n\n")
	}
	verdict := "Invalid"
	if valid {
		verdict = "Valid"
	}
	fmt.Fprintf(&text, "%s\n\n%s: %s, %s.\n", report.Summary(), verdict,
		phrase.Count(report.Count(hats.Error), "error"), phrase.Count(report.Count(hats.Warning), "warning"))
	return text.String()
}
