package tools

import (
	"errors"
	"io"

	"github.com/tidwall/gjson"
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// exitNothingFound tells a workflow that there was nothing to run or to read.
const exitNothingFound cmdline.ExitStatus = 3

// readPayload reads an event, or a bare payload, from standard input.
func readPayload(c *cli.Context) ([]byte, error) {
	raw, err := io.ReadAll(c.App.Reader)
	if err != nil {
		return nil, err
	}
	text := files.Decode(raw)
	if !gjson.Valid(text) {
		return nil, errors.New("standard input is not JSON: give an event, or its payload")
	}
	if event := gjson.Parse(text); event.Get("topic").Exists() && !event.Get("verdict").Exists() {
		text = event.Get("payload").Raw
	}
	return []byte(text), nil
}

// printSummary prints a payload that says only what was done.
func printSummary(c *cli.Context, summary string) error {
	return cmdline.PrintJSON(c.App.Writer, job.Outcome{Summary: summary})
}

// exitWith prints a payload, and ends the helper with the status that picks its topic.
func exitWith(c *cli.Context, status cmdline.ExitStatus, payload any) error {
	if err := cmdline.PrintJSON(c.App.Writer, payload); err != nil || status == 0 {
		return err
	}
	return status
}
