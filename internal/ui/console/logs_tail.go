package console

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/view/history"
)

// A tail reads one log from where it left off.
type tail struct {
	path   string
	offset int64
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
		return &tail{path: log.Path, sink: sink, flush: func() {}}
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
	return &tail{path: log.Path, sink: decoder, flush: func() { decoder.Result(stream.Exit{}) }}
}

type rawWriter struct{ printer *LogPrinter }

func (w rawWriter) Write(data []byte) (int, error) {
	w.printer.write(string(data))
	return len(data), w.printer.err
}

func (t *tail) read(last bool) error {
	file, err := os.Open(t.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(t.offset, io.SeekStart); err != nil {
		return err
	}
	n, err := io.Copy(t.sink, file)
	t.offset += n
	if last {
		t.flush()
	}
	return err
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
	return prefix + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+prefix)
}
