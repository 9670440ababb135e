// Package steer holds the commands that act on a run from outside it, and the
// one by which an agent publishes.
package steer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// EmitCommand is `ralph emit`.
func EmitCommand() *cli.Command {
	return &cli.Command{
		Name:      "emit",
		Usage:     "publish an event from an agent's turn, or steer a run",
		ArgsUsage: "TOPIC [PAYLOAD]",
		Description: cmdline.Examples(`ralph emit draft.ready "Wrote the intro"`, `ralph emit outline.ready --json '{"chapters": []}'`,
			`ralph emit human.guidance "Use the standard library only"`),
		Flags: []cli.Flag{
			cmdline.Toggle("json", "the payload is JSON", "j"),
			cmdline.Toggle("stdin", "read the payload from standard input"),
			&cli.StringFlag{Name: "file", Usage: "with no run to take the event, append it to `FILE`"},
			// The journal stamps every event itself.
			&cli.StringFlag{Name: "ts", Hidden: true},
			cmdline.LoopIDFlag(),
		},
		Action: emitAction,
	}
}

func emitAction(c *cli.Context) error {
	if !c.Args().Present() {
		return errors.New(`emit needs a topic, as in: ralph emit TOPIC "what happened"`)
	}
	payload, err := emitPayload(c)
	if err != nil {
		return err
	}
	if _, err := emit(c, ops.Emission{Payloads: []eventloop.Payload{payload}, File: c.String("file")}); err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.App.Writer, "Event emitted:", c.Args().First())
	return err
}

func emitPayload(c *cli.Context) (eventloop.Payload, error) {
	text := strings.Join(c.Args().Tail(), " ")
	if c.Bool("stdin") {
		raw, err := io.ReadAll(io.LimitReader(c.App.Reader, outbox.MaxPayload+1))
		if err != nil {
			return "", err
		}
		text = files.Decode(raw)
	}
	switch {
	case text == "":
		return "", nil
	case !c.Bool("json") || len(text) > outbox.MaxPayload:
		return eventloop.PayloadOf(text), nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(charset.Decode([]byte(text)))); err != nil {
		return "", fmt.Errorf("the payload is not JSON (%w); mend it, or leave out --json", err)
	}
	return eventloop.Payload(compact.String()), nil
}

// emit sends events on the topic that the command names, and says so if they must wait.
func emit(c *cli.Context, e ops.Emission) (ops.Receipt, error) {
	e.Topic, e.Run = c.Args().First(), c.String("loop-id")
	receipt, err := cmdline.Caller(c).Emit(e)
	switch {
	case err != nil:
	case receipt.To == ops.ToStoppedRun:
		cmdline.Notify("no run is live; this waits for `ralph run --continue`")
	case receipt.To == ops.ToNextRun:
		cmdline.Notify("no run is under way; the next one will get this guidance")
	case receipt.To == ops.ToFile:
		cmdline.Notify("no run is under way, so the event is only written to " + receipt.File)
	}
	return receipt, err
}
