package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
	"github.com/ralph/ralph/internal/engine/preflight"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// alwaysChecked are the checks that no run starts without.
var alwaysChecked = []string{"workflow", "backend"}

// vet prints the warnings about a run, and refuses one that cannot work.
func vet(c *cli.Context, w *workspace.Workspace, workflow *hats.Workflow) error {
	printWarnings(c, workflow.Warnings)
	names, strict := alwaysChecked, false
	if wanted := workflow.Features.Preflight; wanted.Enabled && !c.Bool("skip-preflight") {
		names, strict = slices.DeleteFunc(preflight.Names(), func(name string) bool {
			return name == "config" || slices.Contains(wanted.Skip, name) && !slices.Contains(alwaysChecked, name)
		}), wanted.Strict
	}
	report, err := preflight.Run(preflight.Subject{Workspace: w, Workflow: workflow, Effort: checker.Quick}, names, strict)
	if err != nil {
		return err
	}
	var failures []string
	for _, result := range report.Checks {
		if result.Status == preflight.Fail || result.Status == preflight.Warn && strict {
			failures = append(failures, result.Message)
		} else if len(result.Diagnostics) > 0 {
			printWarnings(c, result.Diagnostics)
		} else if result.Status == preflight.Warn {
			cmdline.Warn(result.Message)
		}
	}
	if len(failures) > 0 {
		return errors.New(strings.Join(failures, "\n"))
	}
	return nil
}

func printWarnings(c *cli.Context, warnings hats.Diagnostics) {
	for _, warning := range warnings {
		fmt.Fprintln(c.App.ErrWriter, plain.Text(warning.String()))
	}
}
