package backend

import (
	"slices"

	"github.com/ralph/ralph/internal/agent/stream"
)

// A resumer says how a CLI takes up one of its earlier conversations.
type resumer struct {
	// flag comes before the conversation's id on the command line.
	flag  string
	after []string
	// rivals are the user's own ways to choose a conversation, or to keep none.
	rivals []string
	// total reports usage that the CLI counts from the start of the conversation. It is nil if it never does.
	total func(stream.Usage) bool
}

var resumers = map[string]resumer{
	"claude": {
		flag:   "--resume",
		rivals: []string{"--resume", "-r", "--continue", "-c", "--session-id", "--no-session-persistence"},
		total:  func(u stream.Usage) bool { return u.CostReported },
	},
	"codex": {
		flag: "resume", after: []string{"-"}, rivals: []string{"resume", "--ephemeral"},
		total: func(u stream.Usage) bool { return u.Output > 0 },
	},
	"opencode": {
		flag: "--session", rivals: []string{"--session", "-s", "--continue", "-c"},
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

// ConversationOf returns the conversation that a turn was part of, if the agent can resume one.
func (a Agent) ConversationOf(result stream.TurnResult) Conversation {
	if _, can := a.resumer(); !can {
		return Conversation{}
	}
	return Conversation{ID: result.Conversation}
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

// StintIn works out the part of a turn that went on from a conversation.
// It reads the turn's log again only where the result leaves a doubt.
func (a Agent) StintIn(log string, from Conversation, result stream.TurnResult) Stint {
	how, _ := a.resumer()
	reported := result.Usage
	s := Stint{Conversation: from, Usage: reported, Answered: result.Failure == nil && result.Final != ""}
	var seen stream.Usage
	if !s.Answered || from.Total != (stream.Usage{}) {
		// A log that cannot be read shows no answer, so its conversation is let go.
		_, _ = Replay(a.Format(), log, func(r stream.Record) {
			s.Answered = s.Answered || r.Kind == stream.Text || r.Kind == stream.ToolCall
			if r.Kind == stream.Spent && how.total != nil && !how.total(r.Usage) {
				seen = r.Usage
			}
		})
	}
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
