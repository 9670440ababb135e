package console

import (
	"fmt"
	"io"
	"strings"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/view/history"
)

// A tail prints one log as it grows.
type tail struct {
	history.Tail
	// sink gets the bytes, and flush tells it that there are no more.
	sink  io.Writer
	flush func()
}

func (p *LogPrinter) newTail(job *history.Job, log history.Log) *tail {
	if p.Raw {
		sink := io.Writer(rawWriter{p})
		if log.Stderr {
			// Mixed in, it would spoil a stream of JSON.
			sink = io.Discard
		}
		return &tail{Tail: history.Tail{Path: log.Path}, sink: sink, flush: func() {}}
	}
	if log.Gate > 1 {
		p.remark(job, fmt.Sprintf("--- gate %d", log.Gate))
	}
	decoder := stream.NewDecoder(log.Format, "", func(r stream.Record) {
		if log.Stderr {
			r.Text = indent("stderr: ", r.Text)
		}
		if r.Kind != stream.Spent {
			p.say(job, render(r))
		}
	})
	return &tail{Tail: history.Tail{Path: log.Path}, sink: decoder, flush: func() { decoder.Result(stream.Exit{}) }}
}

type rawWriter struct{ printer *LogPrinter }

func (w rawWriter) Write(data []byte) (int, error) {
	w.printer.write(string(data))
	return len(data), w.printer.err
}

func render(r stream.Record) string {
	switch r.Kind {
	case stream.ToolCall:
		return indent("> ", r.Tool+": "+r.Text)
	case stream.ToolResult:
		if r.Failed {
			return indent("  ! ", r.Text)
		}
		return indent("  | ", r.Text)
	case stream.Retry:
		return indent("retrying: ", r.Text)
	}
	return strings.TrimRight(r.Text, "\n")
}

func indent(prefix, text string) string {
	return prefix + phrase.Hang(strings.TrimRight(text, "\n"), prefix)
}
