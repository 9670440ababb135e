package check

import (
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// DoctorCommand is `ralph doctor`.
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
	report, err := runChecks(c, nil, false)
	if err != nil {
		return err
	}
	report.Examine(c.Context)
	return printPreflight(c, report)
}
