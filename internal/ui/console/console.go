// Package console prints a run as plain lines, for a terminal or a log file.
// Everything passes through package plain, so no agent can send an escape.
package console

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
)

// Where a payload or an agent's remark is cut, and where an item's key is.
const lineWidth, itemWidth = 160, 40

// A Console is safe for concurrent use.
type Console struct {
	Out io.Writer
	// Quiet keeps a line a turn, what needs a person, and the ending.
	Quiet bool
	// Verbose gives agents' text and tool output whole.
	Verbose bool
	// Parallel is the run's worktree, if it has one.
	Parallel *workspace.Parallel

	mu      sync.Mutex
	remarks throttle
}

// say prints text after the time, with any further lines indented.
func (c *Console) say(at time.Time, text string) {
	stamp := at.Local().Format(time.TimeOnly) + " "
	c.print(stamp + phrase.Hang(strings.TrimRight(text, "\n"), strings.Repeat(" ", len(stamp)+4)))
}

func (c *Console) print(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A closed terminal or pipe must not stop the run.
	_, _ = io.WriteString(c.Out, plain.Text(text)+"\n")
}

// Notice prints something that the user should know, even when quiet.
func (c *Console) Notice(text string) { c.say(time.Now(), "note: "+text) }

// Activity prints what an agent is doing.
func (c *Console) Activity(turn eventloop.StartTurn, r stream.Record) {
	if c.Quiet || r.Kind == stream.Spent || r.Kind == stream.ToolResult && !c.Verbose || strings.TrimSpace(r.Text) == "" && r.Tool == "" {
		return
	}
	text := r.Text
	if r.Kind == stream.Text && !c.Verbose && !c.keepsUp(turn.ID, time.Now()) {
		return
	}
	if !c.Verbose {
		text = plain.Line(text, lineWidth)
	}
	switch r.Kind {
	case stream.ToolCall:
		text = r.Tool + ": " + text
	case stream.Retry:
		text = "retrying: " + text
	}
	if turn.Item != "" {
		text = "[" + plain.Line(turn.Item, itemWidth) + "] " + text
	}
	c.say(time.Now(), "    "+text)
}

// excerpt keeps the first line of a long text, and its end.
func excerpt(text string, most int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if cut := len(lines) - most; cut > 1 {
		lines = append([]string{lines[0], fmt.Sprintf("… %d lines …", cut)}, lines[cut+1:]...)
	}
	const longest = 1000
	for i, line := range lines {
		if len(line) > longest {
			lines[i] = plain.Line(line, longest)
		}
	}
	return strings.Join(lines, "\n")
}
