package live

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/workspace"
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
	decoder *stream.Decoder
	offset  int64
	// torn is set while the rest of a line that was skipped into is still to come.
	torn bool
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
			open = &openLog{decoder: stream.NewDecoder(log.Format, "", t.add)}
			t.logs[log.Path] = open
		}
		open.read(log.Path)
		if ended {
			open.decoder.Result(stream.Exit{})
		}
	}
	t.done = ended
	return t.added > before
}

// read shows nothing of a log that it cannot read, as after `ralph clean`.
func (l *openLog) read(path string) {
	info, err := os.Stat(path)
	if err != nil || info.Size() <= l.offset {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	if start := info.Size() - longestRead; start > l.offset {
		l.offset, l.torn = start, true
	}
	text, _ := io.ReadAll(io.NewSectionReader(file, l.offset, info.Size()-l.offset))
	l.offset += int64(len(text))
	if l.torn {
		end := slices.Index(text, '\n')
		if end < 0 {
			return
		}
		text, l.torn = text[end:], false
	}
	_, _ = l.decoder.Write(text)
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
	t.lines, t.added = append(t.lines[max(0, len(t.lines)+1-mostLines):], l), t.added+1
}
