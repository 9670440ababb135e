package history

import (
	"os"
	"time"

	"github.com/ralph/ralph/internal/agent/stream"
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
	const window = 256 << 10
	a := Active{Job: j.ID, Kind: j.Kind, Hat: j.Hat, Item: j.Item, Iteration: j.Iteration, Backend: j.Backend, Command: j.Command}
	heard := j.Began
	for _, log := range Logs(r.Run, j.ID) {
		if info, err := os.Stat(log.Path); err == nil && info.Size() > 0 && info.ModTime().After(heard) {
			heard = info.ModTime()
		}
		if !log.Stderr {
			end := Tail{Path: log.Path, Most: window}
			_ = end.CopyNew(stream.NewDecoder(log.Format, "", a.note)) // a status can do without it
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
