package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/plain"
	"github.com/ralph/ralph/internal/suggest"
)

// formatFlag is `--format`, with the first choice as its default.
func formatFlag(choices ...string) cli.Flag {
	return &cli.StringFlag{
		Name:  "format",
		Value: choices[0],
		Usage: "print as `FORMAT`: " + strings.Join(choices, ", "),
		Action: func(_ *cli.Context, format string) error {
			if !slices.Contains(choices, format) {
				return fmt.Errorf("unknown format %q: %s", format, suggest.Hint(format, choices))
			}
			return nil
		},
	}
}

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
