// Package cmdline holds what the families of commands share: flags, operands,
// printing and exit statuses.
package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/text/phrase"
)

// Toggle is a flag that takes no value.
func Toggle(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, Aliases: aliases, DisableDefaultText: true}
}

// CountFlag is a number that may not be negative.
func CountFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.IntFlag{Name: name, Aliases: aliases, Usage: usage, DefaultText: "no limit", Action: func(_ *cli.Context, n int) error {
		if n < 0 {
			return fmt.Errorf("--%s is %d: give 0 for no limit, or more", name, n)
		}
		return nil
	}}
}

// CommaList splits "a, b" into its items, and drops the empty ones.
func CommaList(text string) []string {
	list := []string{}
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			list = append(list, item)
		}
	}
	return list
}

// FormatFlag is `--format`, with the first choice as its default.
func FormatFlag(choices ...string) cli.Flag {
	return &cli.StringFlag{
		Name:  "format",
		Value: choices[0],
		Usage: "print as `FORMAT`: " + strings.Join(choices, ", "),
		Action: func(_ *cli.Context, format string) error {
			if !slices.Contains(choices, format) {
				return fmt.Errorf("unknown format %q: %s", format, phrase.Hint(format, choices))
			}
			return nil
		},
	}
}

// LoopIDFlag is `--loop-id`, which selects a run.
func LoopIDFlag() cli.Flag {
	return &cli.StringFlag{Name: "loop-id", Usage: "act on the run `ID`, not on the live or the latest one"}
}

// BackendFlag is `--backend`, which names an agent CLI.
func BackendFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "backend", Aliases: []string{"b"}, Usage: usage}
}

// WordsFlag is a flag that takes every word up to the next flag, as in
// `--payloads a b c`.
type WordsFlag struct{ *cli.StringSliceFlag }

// Examples formats command lines for the end of a command's help.
func Examples(lines ...string) string {
	return "Examples:\n  " + strings.Join(lines, "\n  ")
}
