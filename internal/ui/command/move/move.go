// Package move is `ralph export` and `ralph import`.
package move

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// ExportCommand is `ralph export`.
func ExportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       "write a run to a file, for another clone to go on with",
		ArgsUsage:   "[ID]",
		Description: cmdline.Examples("ralph export -o ../run.bundle", "ralph export brisk-otter -o ../run.bundle --include 'fixtures/**'"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "the `FILE` to write", TakesFile: true},
			&cli.StringSliceFlag{Name: "include", Usage: "send your own uncommitted files that match `GLOB` too, as they are"},
		},
		Before: cmdline.CheckOperandCount,
		Action: exportAction,
	}
}

func exportAction(c *cli.Context) error {
	file := c.String("output")
	if file == "" || file == "-" {
		return errors.New("name the file to write with -o FILE")
	}
	run, err := cmdline.Caller(c).Find(c.Args().First())
	if err != nil {
		return err
	}
	exported, err := run.Export(c.Context, file, c.StringSlice("include"))
	if err != nil {
		return err
	}
	lines := []string{fmt.Sprintf("Exported %s to %s (%d KiB). The run stays here too.", run.ID, file, (exported.Bytes+1023)>>10)}
	if lines = append(lines, describe(exported.Omissions)...); len(exported.Withheld) > 0 {
		lines = append(lines, "If the run needs one of your files, add --include GLOB.")
	}
	return printLines(c, append(lines, "Next, in another clone: ralph import "+file))
}

// ImportCommand is `ralph import`.
func ImportCommand() *cli.Command {
	return &cli.Command{
		Name:        "import",
		Usage:       "take in a run that another clone has exported, running and overwriting nothing",
		ArgsUsage:   "FILE",
		Description: cmdline.Examples("ralph import ../run.bundle", "ralph import ../run.bundle && ralph run --continue"),
		Before:      cmdline.CheckOperandCount,
		Action:      importAction,
	}
}

func importAction(c *cli.Context) error {
	imported, err := cmdline.Caller(c).Import(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	lines := []string{imported.Run.ID + " is here already."}
	if !imported.Already {
		lines = append([]string{"Imported " + imported.Run.ID + place(imported) + "."}, describe(imported.Omissions)...)
		for _, notice := range imported.Notices {
			lines = append(lines, "  "+notice)
		}
	}
	if len(imported.Secrets) > 0 {
		lines = append(lines, "An `env` setting that is masked comes from your environment. For any other, continue with -c FILE.")
	}
	if imported.Next != "" {
		lines = append(lines, "Next: "+imported.Next)
	}
	return printLines(c, lines)
}

func place(imported ops.Imported) string {
	text := phrase.After(", on the branch ", imported.Branch)
	if p := imported.Run.Workspace.Parallel; p != nil && p.Present() {
		text += " in " + p.Top()
	}
	return text
}

func describe(o ops.Omissions) (lines []string) {
	for _, line := range o.Lines() {
		lines = append(lines, "  "+line)
	}
	return lines
}

func printLines(c *cli.Context, lines []string) error {
	return cmdline.PrintPlain(c, strings.Join(lines, "\n")+"\n")
}
