package cmdline

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/plain"
)

// Notify tells the user something on the side, leaving stdout to the command's result.
func Notify(text string) { fmt.Fprintln(os.Stderr, "ralph:", plain.Text(text)) }

// Warn is Notify for a warning.
func Warn(text string) { Notify("warning: " + text) }

// A Warner prints the doubts that package ops has about a run or a spec.
type Warner struct{}

// Chose says that one settings file is used in place of another.
func (Warner) Chose(notice string) { Notify(notice) }

// Warned is [PrintWarning].
func (Warner) Warned(w ops.Warning) { PrintWarning(w) }

// PrintWarning is Warn for a doubt about a run, which may have a place in a file.
func PrintWarning(w ops.Warning) {
	if w.Diagnostic == nil {
		Warn(w.Message)
		return
	}
	fmt.Fprintln(os.Stderr, plain.Text(w.Diagnostic.String()))
}

// WarnTool is a helper's warning. It has no prefix, since it is read as the helper's output.
func WarnTool(c *cli.Context, warning string) {
	fmt.Fprintln(c.App.ErrWriter, "warning:", plain.Text(warning))
}
