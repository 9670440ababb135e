package check

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/engine/preflight"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func DoctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "make preflight's checks, and see that each agent CLI starts",
		Description: cmdline.Examples("ralph doctor", "ralph doctor -H builtin:greenfield --format json"),
		Flags: cmdline.WorkflowFlags(
			cmdline.FormatFlag("human", "json"),
			cmdline.BackendFlag("check as if run with the agent CLI `NAME`"),
		),
		Action: doctorAction,
	}
}

func doctorAction(c *cli.Context) error {
	subject, err := preflightSubject(c)
	if err != nil {
		return err
	}
	report, err := preflight.Run(subject, nil, false)
	if err != nil {
		return err
	}
	if subject.LoadErr == nil {
		for _, result := range preflight.Examine(c.Context, subject) {
			report.Add(result, false)
		}
	}
	return printPreflight(c, report)
}
