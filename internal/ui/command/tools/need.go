package tools

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func needCommand() *cli.Command {
	return &cli.Command{
		Name:            "need",
		HideHelpCommand: true,
		Usage:           "check that files are written, and name each one that is missing or empty",
		ArgsUsage:       "FILE...",
		Description:     cmdline.Examples("ralph tools need design.md tasks.md", "ralph tools need design.md --match '^## Testing'"),
		Flags:           []cli.Flag{&cli.StringFlag{Name: "match", Usage: "each file must have a line that matches `REGEXP`"}},
		Action:          needAction,
	}
}

func needAction(c *cli.Context) error {
	paths := c.Args().Slice()
	if len(paths) == 0 {
		return cmdline.OperandsError(c)
	}
	pattern, err := regexp.Compile(c.String("match"))
	if err != nil {
		return fmt.Errorf("--match is not a regular expression: %w", err)
	}
	var faults []error
	for _, path := range paths {
		faults = append(faults, needLine(path, pattern))
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	return printSummary(c, "found "+strings.Join(paths, ", "))
}

func needLine(path string, pattern *regexp.Regexp) error {
	text, err := readWritten(path, "write it")
	if err == nil && !slices.ContainsFunc(strings.Split(text, "\n"), pattern.MatchString) {
		err = fmt.Errorf("%s has no line that matches `%s`: add one", path, pattern)
	}
	return err
}

// readWritten reads a file that must hold something. The cure is for one that does not.
func readWritten(path, cure string) (string, error) {
	text, err := files.Read(path, maxRecord)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if strings.TrimSpace(text) == "" {
		return "", fmt.Errorf("%s is missing or empty, so %s", path, cure)
	}
	return text, nil
}

// maxRecord is the largest log or notes file that is read.
const maxRecord = 64 << 20
