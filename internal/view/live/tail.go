package live

import (
	"strings"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

// These bound what one job's output costs. `ralph logs` has all of it.
const (
	mostLines       = 2000
	mostResultLines = 3
	LongestLine     = 4000
	longestRead     = 2 << 20
)

// A Line is one line of what a job said or did.
type Line struct {
	Kind   stream.Kind
	Tool   string
	Text   string
	Failed bool
}

// Output returns the end of what a job has written.
func Output(run workspace.Run, job int) []Line {
	t := newTail(run, job)
	t.read(true)
	return t.lines
}

// A tail reads the logs of a job as they grow.
type tail struct {
	run  workspace.Run
	job  int
	logs map[string]*openLog
	// lines is only appended to, so a snapshot may share it.
	lines []Line
	added int
	done  bool
}

type openLog struct {
	history.Tail
	decoder *stream.Decoder
}

func newTail(run workspace.Run, job int) *tail {
	return &tail{run: run, job: job, logs: map[string]*openLog{}}
}

// read reports whether there are new lines. With ended set it is the last read.
func (t *tail) read(ended bool) bool {
	if t.done {
		return false
	}
	before := t.added
	for _, log := range history.Logs(t.run, t.job) {
		open := t.logs[log.Path]
		if open == nil {
			open = &openLog{history.Tail{Path: log.Path, Most: longestRead}, stream.NewDecoder(log.Format, "", t.add)}
			t.logs[log.Path] = open
		}
		_ = open.CopyNew(open.decoder) // `ralph logs` says what is wrong with it
		if ended {
			open.decoder.Result(stream.Exit{})
		}
	}
	t.done = ended
	return t.added > before
}

func (t *tail) add(r stream.Record) {
	switch r.Kind {
	case stream.Spent:
	case stream.ToolCall:
		t.append(Line{Kind: r.Kind, Tool: r.Tool, Text: plain.Line(r.Text, LongestLine)})
	case stream.ToolResult:
		for i, text := range strings.SplitN(strings.TrimSpace(r.Text), "\n", mostResultLines+1) {
			if i == mostResultLines {
				text = "…"
			}
			if text != "" {
				t.append(Line{Kind: r.Kind, Text: text, Failed: r.Failed})
			}
		}
	default:
		for text := range strings.SplitSeq(strings.TrimRight(r.Text, "\n"), "\n") {
			t.append(Line{Kind: r.Kind, Text: text})
		}
	}
}

func (t *tail) append(l Line) {
	l.Text = strings.Clone(l.Text[:min(len(l.Text), LongestLine)])
	t.lines, t.added = append(lists.Last(t.lines, mostLines-1), l), t.added+1
}
