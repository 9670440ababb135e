package backend

import (
	"io"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/agent/stream"
)

// A resumer says how a CLI takes up one of its earlier conversations.
type resumer struct {
	// idField names the conversation in the CLI's events, and flag comes before it on the command line.
	idField, flag string
	after         []string
	// rivals are the user's own ways to choose a conversation, or to keep none.
	rivals []string
	// total reports usage that the CLI counts from the start of the conversation. It is nil if it never does.
	total func(stream.Usage) bool
}

var resumers = map[string]resumer{
	"claude": {
		idField: "session_id", flag: "--resume",
		rivals: []string{"--resume", "-r", "--continue", "-c", "--session-id", "--no-session-persistence"},
		total:  func(u stream.Usage) bool { return u.CostReported },
	},
	"codex": {
		idField: "thread_id", flag: "resume", after: []string{"-"}, rivals: []string{"resume", "--ephemeral"},
		total: func(u stream.Usage) bool { return u.Output > 0 },
	},
	"opencode": {
		idField: "sessionID", flag: "--session", rivals: []string{"--session", "-s", "--continue", "-c"},
	},
}

func (a Agent) resumer() (resumer, bool) {
	r, known := resumers[a.Name]
	_, hidden := a.Defined[a.Name]
	return r, known && !hidden && !slices.ContainsFunc(a.Args, func(arg string) bool { return isFlag(arg, r.rivals) })
}

// resumeArgs go last, since codex takes them as a subcommand.
func (r Request) resumeArgs() []string {
	how, can := r.resumer()
	if !can || r.Resume.ID == "" {
		return nil
	}
	return append([]string{how.flag, r.Resume.ID}, how.after...)
}

// A Conversation is what a CLI remembers of one or more turns.
type Conversation struct {
	ID string `json:"id"`
	// Total is its usage that has been counted, for a CLI that reports it all again.
	Total stream.Usage `json:"total,omitzero"`
}

// ConversationIn returns the conversation that a turn's log is part of, if the agent can resume one.
func (a Agent) ConversationIn(log string) (c Conversation) {
	const opening = 256 << 10
	how, can := a.resumer()
	file, err := os.Open(log)
	if err != nil {
		return c
	}
	defer file.Close()
	if can {
		head, _ := io.ReadAll(io.LimitReader(file, opening))
		gjson.ForEachLine(string(head), func(event gjson.Result) bool {
			c.ID = event.Get(how.idField).Str
			return c.ID == ""
		})
	}
	return c
}

// A Stint is one turn's part in a conversation.
type Stint struct {
	// Conversation is as the turn left it.
	Conversation
	// Usage is the turn's own.
	Usage stream.Usage
	// Answered reports that the model said or did anything.
	Answered bool
}

// StintIn reads the log of a turn that went on from a conversation, and reported a usage.
func (a Agent) StintIn(log string, from Conversation, reported stream.Usage) Stint {
	how, _ := a.resumer()
	s := Stint{Conversation: from, Usage: reported}
	var seen stream.Usage
	// A log that cannot be read shows no answer, so its conversation is let go.
	_, _ = Replay(a.Format(), log, func(r stream.Record) {
		s.Answered = s.Answered || r.Kind == stream.Text || r.Kind == stream.ToolCall
		if r.Kind == stream.Spent && how.total != nil && !how.total(r.Usage) {
			seen = r.Usage
		}
	})
	if how.total == nil {
		return s
	}
	if !how.total(reported) {
		s.Total = s.Total.Plus(reported)
		return s
	}
	s.Total = reported
	// Not every version of a CLI carries its count over.
	if own := less(reported, from.Total); own.Input >= seen.Input && own.Cached >= seen.Cached && own.Output >= 0 && own.CostUSD >= 0 {
		s.Usage = own
	}
	return s
}

func less(u, v stream.Usage) stream.Usage {
	u.Input, u.Cached, u.Output, u.CostUSD = u.Input-v.Input, u.Cached-v.Cached, u.Output-v.Output, u.CostUSD-v.CostUSD
	return u
}
