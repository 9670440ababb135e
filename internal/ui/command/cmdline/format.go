package cmdline

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/plain"
)

// PrintJSON prints a value, indented.
func PrintJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// PrintJSONArray prints an empty list as [], never as null.
func PrintJSONArray[T any](w io.Writer, list []T) error {
	return PrintJSON(w, lists.OrEmpty(list))
}

// PrintTable aligns rows, with each cell made safe and cut to one line.
func PrintTable(w io.Writer, rows [][]string) error {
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

// WantsJSON reports whether `--format json` was given.
func WantsJSON(c *cli.Context) bool { return c.String("format") == "json" }

// PrintPlain prints text with any terminal escapes taken out.
func PrintPlain(c *cli.Context, text string) error {
	_, err := io.WriteString(c.App.Writer, plain.Text(text))
	return err
}

// PrintListing prints items as --format asks: json, quiet (the first column) or a table.
func PrintListing[T any](c *cli.Context, items []T, none string, header []string, row func(T) []string) error {
	rows, firsts := [][]string{header}, strings.Builder{}
	for _, item := range items {
		cells := row(item)
		rows = append(rows, cells)
		firsts.WriteString(cells[0] + "\n")
	}
	switch format := c.String("format"); {
	case format == "json":
		return PrintJSONArray(c.App.Writer, items)
	case format == "quiet":
		return PrintPlain(c, firsts.String())
	case len(items) == 0:
		return PrintPlain(c, none+"\n")
	}
	return PrintTable(c.App.Writer, rows)
}

// FirstN takes 0 for all.
func FirstN[T any](list []T, n int) []T {
	if n > 0 && n < len(list) {
		return list[:n]
	}
	return list
}

// PrintPatch keeps a patch exact, so that it applies, unless it goes to a terminal.
func PrintPatch(c *cli.Context, patch string) error {
	if IsTerminal(os.Stdout) {
		return PrintPlain(c, patch)
	}
	_, err := io.WriteString(c.App.Writer, patch)
	return err
}
