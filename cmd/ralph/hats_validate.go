package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/checker"
)

func hatsValidateCommand() *cli.Command {
	return &cli.Command{
		Name:        "validate",
		Usage:       "find a workflow's mistakes, each with the shortest run that leads to it",
		Description: examples("ralph hats validate -H hats/mine.yml", "ralph hats validate --strict --param max_tries=1"),
		Flags:       workflowFlags(toggle("strict", "fail on a warning too"), formatFlag("human", "json")),
		Action:      validateHats,
	}
}

func validateHats(c *cli.Context) error {
	if c.Args().Present() {
		return fmt.Errorf("name the workflow with -H, as in: ralph hats validate -H %s", c.Args().First())
	}
	workflow, err := loadToInspect(c)
	if err != nil {
		return err
	}
	report := checker.Check(workflow, checker.Thorough)
	var loaded []checker.Finding
	for _, d := range workflow.Warnings {
		loaded = append(loaded, checker.Finding{Diagnostic: d})
	}
	report.Findings = append(loaded, report.Findings...)
	valid := report.Count(hats.Error) == 0 && (!c.Bool("strict") || report.Count(hats.Warning) == 0)
	if c.String("format") == "json" {
		report.Findings = append([]checker.Finding{}, report.Findings...)
		err = printJSON(c.App.Writer, report)
	} else {
		err = printPlain(c, validationText(report, valid))
	}
	if err == nil && !valid {
		return exitStatus(1)
	}
	return err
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
		countOf(report.Count(hats.Error), "error"), countOf(report.Count(hats.Warning), "warning"))
	return text.String()
}
