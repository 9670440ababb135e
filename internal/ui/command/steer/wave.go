package steer

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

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
	if os.Getenv("RALPH_WAVE_WORKER") == "1" {
		return errors.New("a wave's worker cannot start a wave; report with `ralph emit`")
	}
	id := fmt.Sprintf("w-%x-%d-0", time.Now().UnixNano(), os.Getpid())
	events := make([]eventloop.Event, len(payloads))
	for i, text := range payloads {
		events[i] = eventloop.Event{
			Topic: c.Args().First(), Payload: eventloop.PayloadOf(text),
			Wave: eventloop.Wave{WaveID: id, WaveIndex: i, WaveTotal: len(payloads)},
		}
	}
	if err := publish(c, events...); err != nil {
		return err
	}
	cmdline.Notify(fmt.Sprintf("emitted %s on %s", phrase.Count(len(events), "event"), c.Args().First()))
	_, err := fmt.Fprintln(c.App.Writer, id)
	return err
}
