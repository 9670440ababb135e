package steer

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// WaveCommand is `ralph wave`.
func WaveCommand() *cli.Command {
	help := cmdline.Examples(`ralph wave emit review.file --payloads api.go store.go`, `ralph wave emit human.guidance --payloads "Skip the UI"`)
	return &cli.Command{
		Name:        "wave",
		Usage:       "publish several events, to be worked side by side",
		Description: help,
		Subcommands: []*cli.Command{{
			Name:        "emit",
			Usage:       "publish one event for each payload",
			ArgsUsage:   "TOPIC",
			Description: help,
			Flags: []cli.Flag{
				cmdline.WordsFlag{StringSliceFlag: &cli.StringSliceFlag{Name: "payloads", KeepSpace: true, Usage: "one `TEXT` or more, each an event"}},
				cmdline.LoopIDFlag(),
			},
			Action: emitWave,
		}},
	}
}

func emitWave(c *cli.Context) error {
	payloads := c.StringSlice("payloads")
	if c.NArg() != 1 || len(payloads) == 0 {
		return errors.New("give a topic and then payloads, as in: ralph wave emit TOPIC --payloads A B")
	}
	wave := ops.Emission{Wave: true}
	for _, text := range payloads {
		wave.Payloads = append(wave.Payloads, eventloop.PayloadOf(text))
	}
	receipt, err := emit(c, wave)
	if err != nil {
		return err
	}
	cmdline.Notify(fmt.Sprintf("emitted %s on %s", phrase.Count(len(payloads), "event"), c.Args().First()))
	_, err = fmt.Fprintln(c.App.Writer, receipt.Wave)
	return err
}
