package views

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

// EventsCommand is `ralph events`.
func EventsCommand() *cli.Command {
	return &cli.Command{
		Name:        "events",
		Usage:       "list a run's events",
		Description: cmdline.Examples("ralph events --last 10", "ralph events --topic human.guidance --format json", "ralph events --follow"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "topic", Usage: "show only the topic `TOPIC`"},
			cmdline.CountFlag("iteration", "show only those of iteration `N`"),
			cmdline.CountFlag("last", "show only the last `N`"),
			cmdline.FormatFlag("table", "json"),
			cmdline.Toggle("follow", "go on until the run ends", "f"),
			&cli.StringFlag{Name: "file", Usage: "read the events file `FILE`, and not a run"},
			cmdline.Toggle("clear", "delete the events file; the journal keeps every event"),
			cmdline.LoopIDFlag(),
		},
		Action: eventsAction,
	}
}

func eventsAction(c *cli.Context) error {
	cmdline.HeedRunOperand(c)
	run, err := cmdline.FindRun(c)
	file := c.String("file")
	switch {
	case file != "":
	case errors.Is(err, workspace.ErrNoRun):
		file = run.Workspace.Path(workspace.DefaultEvents)
	case err != nil:
		return err
	case c.Bool("clear"):
		file = run.Workspace.Path(run.EventsFile())
	default:
		return runEvents(c, run)
	}
	if c.Bool("clear") {
		return clearEvents(c, file)
	}
	return fileEvents(c, file)
}

func clearEvents(c *cli.Context, file string) error {
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return cmdline.PrintPlain(c, "Deleted "+file+". A run's journal keeps its events until `ralph clean`.\n")
}

func fileEvents(c *cli.Context, file string) error {
	raw, err := os.ReadFile(file)
	if err != nil && (c.IsSet("file") || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	entries, malformed := history.ParseEvents([]byte(files.Decode(raw)))
	if malformed > 0 {
		cmdline.Notify(fmt.Sprintf("%s has %s that cannot be read", file, phrase.Count(malformed, "line")))
	}
	out := eventPrinter{Context: c}
	out.print(out.last(out.filter(entries)))
	return out.close()
}

func runEvents(c *cli.Context, run ops.Run) error {
	var log history.EventLog
	var entries []history.EventEntry
	out := eventPrinter{Context: c}
	collect := func(step journal.Step) { entries = append(entries, out.filter(log.Entries(step))...) }
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	caughtUp := false
	err := run.Follow(ctx, collect, func(r *history.Run) bool {
		if !caughtUp {
			entries, caughtUp = out.last(entries), true
		}
		out.print(entries)
		entries = nil
		return c.Bool("follow") && r.Live
	})
	return errors.Join(err, out.close())
}

// An eventPrinter prints entries as they come: rows, or the elements of one JSON array.
type eventPrinter struct {
	*cli.Context
	printed int
}

func (p *eventPrinter) filter(entries []history.EventEntry) []history.EventEntry {
	return slices.DeleteFunc(entries, func(e history.EventEntry) bool {
		return p.IsSet("topic") && e.Topic != p.String("topic") || p.IsSet("iteration") && e.Iteration != p.Int("iteration")
	})
}

func (p *eventPrinter) last(entries []history.EventEntry) []history.EventEntry {
	if !p.IsSet("last") {
		return entries
	}
	return lists.Last(entries, p.Int("last"))
}

func (p *eventPrinter) print(entries []history.EventEntry) {
	for _, e := range entries {
		if cmdline.WantsJSON(p.Context) {
			p.printElement(e)
		} else {
			p.printRow(e)
		}
		p.printed++
	}
}

func (p *eventPrinter) printElement(e history.EventEntry) {
	lead := ","
	if p.printed == 0 {
		lead = "["
	}
	fmt.Fprintf(p.App.Writer, "%s\n%s", lead, bytes.TrimSpace(history.MarshalEvents([]history.EventEntry{e})))
}

func (p *eventPrinter) printRow(e history.EventEntry) {
	const row, payloadWidth = "%-4s %-8s  %-9s  %-14s %-20s %-14s %s\n", 80
	if p.printed == 0 {
		fmt.Fprintf(p.App.Writer, row, "#", "Time", "Iteration", "Hat", "Topic", "Triggered", "Payload")
	}
	payload := e.Payload.Summary()
	if e.Item != "" {
		payload = "[" + e.Item + "] " + payload
	}
	fmt.Fprint(p.App.Writer, plain.Text(fmt.Sprintf(row, strconv.Itoa(p.printed+1), e.Time.Local().Format(time.TimeOnly),
		strconv.Itoa(e.Iteration), e.Hat, e.Topic, e.Triggered, plain.Line(payload, payloadWidth))))
}

func (p *eventPrinter) close() (err error) {
	switch asJSON := cmdline.WantsJSON(p.Context); {
	case asJSON && p.printed == 0:
		_, err = fmt.Fprintln(p.App.Writer, "[]")
	case asJSON:
		_, err = fmt.Fprintln(p.App.Writer, "\n]")
	case p.printed == 0:
		_, err = fmt.Fprintln(p.App.Writer, "No events found.")
	}
	return err
}
