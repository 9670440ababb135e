package history

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/plain"
)

// Active is a job that is running now.
type Active struct {
	Job       int    `json:"job"`
	Kind      Kind   `json:"kind"`
	Hat       string `json:"hat"`
	Item      string `json:"item,omitempty"`
	Iteration int    `json:"iteration"`
	Backend   string `json:"backend,omitempty"`
	Command   string `json:"command,omitempty"`

	Elapsed Seconds `json:"elapsed_seconds"`
	Silent  Seconds `json:"seconds_since_output"`
	// ToolCall is the agent's last, if no result has come of it yet.
	ToolCall string `json:"tool_call,omitempty"`
	// LastOutput is the last thing that it said or did, on one line.
	LastOutput string `json:"last_output,omitempty"`
}

func (r *Run) active(j *Job, now time.Time) Active {
	a := Active{Job: j.ID, Kind: j.Kind, Hat: j.Hat, Item: j.Item, Iteration: j.Iteration, Backend: j.Backend, Command: j.Command}
	heard := j.Began
	for _, log := range Logs(r.Run, j.ID) {
		if info, err := os.Stat(log.Path); err == nil && info.Size() > 0 && info.ModTime().After(heard) {
			heard = info.ModTime()
		}
		if !log.Stderr {
			_, _ = stream.NewDecoder(log.Format, "", a.note).Write(lastLines(log.Path))
		}
	}
	a.Elapsed, a.Silent = SecondsOf(now.Sub(j.Began)), SecondsOf(now.Sub(heard))
	return a
}

func (a *Active) note(r stream.Record) {
	const width = 200
	switch text := plain.Line(r.Text, width); {
	case r.Kind == stream.ToolCall:
		a.ToolCall = plain.Line(r.Tool+": "+text, width)
		a.LastOutput = a.ToolCall
	case r.Kind == stream.ToolResult:
		a.ToolCall = ""
	case text != "":
		a.LastOutput = text
	}
}

// lastLines returns the end of a log from the start of a line, however long the log is.
func lastLines(path string) []byte {
	const window = 256 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, short := file.Seek(-window, io.SeekEnd)
	tail, _ := io.ReadAll(io.LimitReader(file, window))
	if short == nil {
		_, tail, _ = bytes.Cut(tail, []byte("\n"))
	}
	return tail
}

// A Log is a file that holds output of a job.
type Log struct {
	Path   string
	Format stream.Format
	Stderr bool
	// Gate is the number of the gate that wrote it, from 1, or else 0.
	Gate int
}

// Logs lists the files that a job has opened so far, in the order to read them.
func Logs(run workspace.Run, job int) (logs []Log) {
	if path, format, found := run.FindOutput(job); found {
		logs = []Log{{Path: path, Format: format}}
		if _, err := os.Stat(run.JobFile(job, "stderr")); err == nil {
			logs = append(logs, Log{Path: run.JobFile(job, "stderr"), Format: stream.Plain, Stderr: true})
		}
		return logs
	}
	for gate := 1; ; gate++ {
		path := run.JobFile(job, fmt.Sprintf("gate-%d", gate))
		if _, err := os.Stat(path); err != nil {
			return logs
		}
		logs = append(logs, Log{Path: path, Format: stream.Plain, Gate: gate})
	}
}
