package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/plain"
	"github.com/ralph/ralph/internal/workspace"
)

// projectTool makes `ralph tools PATH`, a command that works on a project's
// files from any folder in it.
func projectTool(path, operands, usage, example string, action func(c *cli.Context, root string) error, flags ...cli.Flag) *cli.Command {
	_, name, _ := strings.Cut(path, " ")
	return &cli.Command{
		Name:            name,
		Usage:           usage,
		ArgsUsage:       operands,
		HideHelpCommand: true,
		Description:     examples(strings.TrimSpace("ralph tools " + path + " " + example)),
		Flags:           append(flags, &cli.StringFlag{Name: "root", Usage: "the project's `FOLDER` (default: found from here)"}),
		Action: func(c *cli.Context) error {
			if err := checkOperandCount(c); err != nil {
				return err
			}
			root := cmp.Or(c.String("root"), os.Getenv("RALPH_WORKSPACE_ROOT"), workspace.FindRoot("."))
			if info, err := os.Stat(root); err != nil || !info.IsDir() {
				return fmt.Errorf("the project root %s is not a folder: check --root and RALPH_WORKSPACE_ROOT", root)
			}
			return action(c, root)
		},
	}
}

// checkOperandCount holds a command to its ArgsUsage, where [X] is optional.
func checkOperandCount(c *cli.Context) error {
	usage := c.Command.ArgsUsage
	most := len(strings.Fields(usage))
	switch {
	case c.NArg() < most-strings.Count(usage, "["):
		return fmt.Errorf("an argument is missing: the usage is %s %s", c.Command.HelpName, usage)
	case c.NArg() > most:
		return fmt.Errorf("unexpected argument %q: the usage is %s; put text with spaces in quotes",
			c.Args().Get(most), strings.TrimSpace(c.Command.HelpName+" "+usage))
	}
	return nil
}

// countFlag is a number that may not be negative.
func countFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.IntFlag{Name: name, Aliases: aliases, Usage: usage, DefaultText: "no limit", Action: func(_ *cli.Context, n int) error {
		if n < 0 {
			return fmt.Errorf("--%s is %d: give 0 for no limit, or more", name, n)
		}
		return nil
	}}
}

func commaList(text string) []string {
	list := []string{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

// firstN takes 0 for all.
func firstN[T any](list []T, n int) []T {
	if n > 0 && n < len(list) {
		return list[:n]
	}
	return list
}

func printPlain(c *cli.Context, text string) error {
	_, err := io.WriteString(c.App.Writer, plain.Text(text))
	return err
}

func warnTool(c *cli.Context, warning string) {
	fmt.Fprintln(c.App.ErrWriter, "warning:", plain.Text(warning))
}

// printListing prints items as --format asks: json, quiet (the first column) or a table.
func printListing[T any](c *cli.Context, items []T, none string, header []string, row func(T) []string) error {
	rows, firsts := [][]string{header}, strings.Builder{}
	for _, item := range items {
		cells := row(item)
		rows = append(rows, cells)
		firsts.WriteString(cells[0] + "\n")
	}
	switch format := c.String("format"); {
	case format == "json":
		return printJSONArray(c.App.Writer, items)
	case format == "quiet":
		return printPlain(c, firsts.String())
	case len(items) == 0:
		return printPlain(c, none+"\n")
	}
	return printTable(c.App.Writer, rows)
}
