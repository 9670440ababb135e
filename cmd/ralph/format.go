package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/text/plain"
)

func printJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printJSONArray prints an empty list as [], never as null.
func printJSONArray[T any](w io.Writer, list []T) error {
	return printJSON(w, append([]T{}, list...))
}

// printTable aligns rows, with each cell made safe and cut to one line.
func printTable(w io.Writer, rows [][]string) error {
	const cellWidth = 100
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plain.Line(cell, cellWidth)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

func wantsJSON(c *cli.Context) bool { return c.String("format") == "json" }

func printPlain(c *cli.Context, text string) error {
	_, err := io.WriteString(c.App.Writer, plain.Text(text))
	return err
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

// firstN takes 0 for all.
func firstN[T any](list []T, n int) []T {
	if n > 0 && n < len(list) {
		return list[:n]
	}
	return list
}

// printPatch keeps a patch exact, so that it applies, unless it goes to a terminal.
func printPatch(c *cli.Context, patch string) error {
	if isTerminal(os.Stdout) {
		return printPlain(c, patch)
	}
	_, err := io.WriteString(c.App.Writer, patch)
	return err
}

// notify tells the user something on the side, leaving stdout to the command's result.
func notify(text string) { fmt.Fprintln(os.Stderr, "ralph:", plain.Text(text)) }

func warn(text string) { notify("warning: " + text) }

// warnTool is a helper's warning. It has no prefix, since it is read as the helper's output.
func warnTool(c *cli.Context, warning string) {
	fmt.Fprintln(c.App.ErrWriter, "warning:", plain.Text(warning))
}
