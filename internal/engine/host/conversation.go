package host

import (
	"cmp"
	"context"
	"os"
	"reflect"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/agent/prompt"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/journal"
)

// A talk is the conversation of a scope's last turn, which was cut short or
// forgot to emit. The next try at the same work takes it up.
type talk struct {
	backend.Conversation
	// first is the turn that began it, and last the latest.
	first, last eventloop.StartTurn
	// backend is the one that holds it, with `auto` resolved.
	backend string
}

func (h *Host) observeTalks(step journal.Step) {
	if step.Rewound || step.Amended != nil || step.Resumed != nil && step.Resumed.Objective != nil {
		// The conversations know of files, or of an objective, that are no more.
		clear(h.talks)
	}
	if step.Turn != nil {
		h.keepTalk(step)
	}
	for _, effect := range step.Effects {
		switch e := effect.(type) {
		case eventloop.RunCommand:
			delete(h.talks, e.Scope)
		case eventloop.ItemEnded:
			delete(h.talks, e.Scope)
		}
	}
}

func (h *Host) keepTalk(step journal.Step) {
	turn := step.Ended.Work.(eventloop.StartTurn)
	before, c := h.talks[turn.Scope], step.Turn.Conversation
	delete(h.talks, turn.Scope)
	_, spent := step.SpentTurn()
	refused := slices.ContainsFunc(step.Effects, func(e eventloop.Effect) bool {
		r, ok := e.(eventloop.Refused)
		return ok && r.Place == turn.Place
	})
	// A conversation that has been taken up once and fails again may itself be the trouble.
	if c == nil || spent && (!refused || step.Turn.Resumed) {
		return
	}
	kept := &talk{Conversation: *c, first: turn, last: turn, backend: step.Turn.Backend}
	if step.Turn.Resumed && before != nil {
		kept.first = before.first
	}
	h.talks[turn.Scope] = kept
}

// talkFor returns the conversation that a turn goes on with, or nil.
func (h *Host) talkFor(turn eventloop.StartTurn, agent backend.Agent) *talk {
	t := h.talks[turn.Scope]
	if t == nil || t.backend != agent.Name || !reflect.DeepEqual(assignment(t.last), assignment(turn)) {
		return nil
	}
	if len(newIn(t.last.Guidance, turn.Guidance))+len(newIn(t.last.Answers, turn.Answers)) > 0 {
		return nil // What has been withdrawn cannot be taken out of it.
	}
	return t
}

// assignment is the part of a turn that all the tries in one conversation share.
func assignment(t eventloop.StartTurn) eventloop.StartTurn {
	return eventloop.StartTurn{
		Job:          eventloop.Job{Hat: t.Hat, Place: t.Place},
		Instructions: t.Instructions, Backend: t.Backend, Writes: t.Writes, Permit: t.Permit, Events: t.Events,
	}
}

func newIn[T comparable](now, before []T) []T {
	return slices.DeleteFunc(slices.Clone(now), func(v T) bool { return slices.Contains(before, v) })
}

// wholePrompt names the prompt that a resumed turn would have had.
func wholePrompt(r backend.Request) string { return r.PromptFile + "-whole" }

// takeUpTalk makes a request go on with its scope's conversation, if there is one to go on with.
func (h *Host) takeUpTalk(turn eventloop.StartTurn, r *backend.Request) error {
	t := h.talkFor(turn, r.Agent)
	if t == nil {
		return nil
	}
	r.Resume = t.Conversation
	turn.Guidance, turn.Answers = newIn(turn.Guidance, t.first.Guidance), newIn(turn.Answers, t.first.Answers)
	turn.Notes = newIn(turn.Notes, t.first.Notes)
	short := prompt.Resumed(prompt.Parts{Workflow: h.workflow(), Run: h.player.Loop.Run(), Turn: turn}, wholePrompt(*r))
	if err := os.Rename(r.PromptFile, wholePrompt(*r)); err != nil {
		return err
	}
	return writePrompt(r.PromptFile, short)
}

// converse runs a turn. If the CLI cannot take up its conversation, the same turn starts afresh.
func converse(ctx context.Context, r backend.Request, report func(stream.Record)) (stream.TurnResult, error) {
	if r.Resume.ID == "" {
		return backend.Run(ctx, r, report)
	}
	report(stream.Record{Kind: stream.Notice, Text: "resuming the conversation of the last try"})
	result, err := backend.Run(ctx, r, report)
	if err != nil || result.Failure == nil || cutShort(*result.Failure) || r.StintIn(r.StdoutLog, r.Resume, result).Answered {
		return result, err
	}
	report(stream.Record{Kind: stream.Notice, Text: "starting afresh, since that failed: " + result.Failure.Message})
	r.Resume = backend.Conversation{}
	if err := os.Rename(wholePrompt(r), r.PromptFile); err != nil {
		return result, err
	}
	return backend.Run(ctx, r, report)
}

// cutShort reports a failure that came from outside the conversation.
func cutShort(f stream.Failure) bool {
	return f.Class.Passing() || slices.Contains([]stream.Class{stream.Interrupted, stream.WallTimeout, stream.IdleTimeout, stream.Login}, f.Class)
}

// placeInTalk works out whether a turn went on with a conversation, and whether
// another may go on from it. It leaves the turn only its own usage.
func (h *Host) placeInTalk(t *endedTurn) (resumed bool, open *backend.Conversation) {
	earlier := h.talkFor(t.turn, t.agent)
	unfinished := t.Failure == nil && len(t.emitted()) == 0 || t.Failure != nil && cutShort(*t.Failure)
	if earlier == nil && !unfinished {
		return false, nil
	}
	from := t.agent.ConversationOf(t.TurnResult)
	if resumed = earlier != nil && cmp.Or(from.ID, earlier.ID) == earlier.ID; resumed {
		from = earlier.Conversation
	}
	if from.ID == "" {
		return false, nil
	}
	stint := t.agent.StintIn(h.run.OutputFile(t.turn.ID, t.agent.Format()), from, t.TurnResult)
	t.Usage = stint.Usage
	if unfinished && (resumed || stint.Answered) {
		open = &stint.Conversation
	}
	return resumed, open
}
