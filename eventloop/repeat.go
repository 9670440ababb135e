package eventloop

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/phrase"
)

// SameCode is the [Finished.Code] of a clean turn that left the code as it found it.
const SameCode = "same"

// attempts is what a scope knows of its code, and of how that has been refused.
type attempts struct {
	// code is "" until a turn has reported on it.
	code string
	// edits counts the turns that changed anything, be it only a scratchpad.
	edits int
	// left holds the code as each agent's last turn left it.
	left    map[string]string
	authors map[string]bool
	// latest is the objection that the next agent to be activated must meet.
	latest  *objection
	refused map[refusal]int
}

// An objection is what may be a refusal of the work.
type objection struct {
	by, gist, text string
	kind           objector
}

type objector int

const (
	check    objector = iota // a command or a gate that failed
	reviewer                 // an agent that may change nothing
	peer                     // any other agent, whose events may as well hand work on
)

// A refusal is one objection to one state of an agent's work.
type refusal struct {
	hat, by, gist, code string
	edits               int
}

func newAttempts() attempts {
	return attempts{left: map[string]string{}, authors: map[string]bool{}, refused: map[refusal]int{}}
}

func (t attempts) clone() attempts {
	t.left, t.authors, t.refused = maps.Clone(t.left), maps.Clone(t.authors), maps.Clone(t.refused)
	return t
}

// noteCode takes in the code that the active agent's turn left.
func (s *scope) noteCode(f Finished) {
	if f.Code == "" {
		return
	}
	for around := range s.outward {
		t := &around.attempts
		if f.Code != SameCode || t.code == "" {
			t.code = f.Code
		}
		if f.Changed {
			t.edits++
		}
	}
	t, hat := &s.attempts, s.active.hat
	t.left[hat], t.authors[hat] = t.code, t.authors[hat] || f.Code != SameCode
}

// noteVerdict takes in how the active hat's command, or the gates on its events, ended.
func (s *scope) noteVerdict(f Finished) {
	t, hat := &s.attempts, s.active.hat
	if f.Exit != 0 || f.Failure != "" {
		t.latest = &objection{by: hat, gist: f.Gist, text: cmp.Or(f.Failure, f.Output.Summary(), fmt.Sprint("exit status ", f.Exit))}
	} else if t.latest != nil && t.latest.by == hat {
		t.latest = nil
	}
}

// noteWords takes in an agent's accepted events, unless they only follow up a
// check's failure. If it said nothing, or wrote notes that may say more, there is
// no telling one rejection from another.
func (s *scope) noteWords(a *activation) {
	t, events := &s.attempts, a.output.events
	if a.brief == nil || t.latest != nil || !a.idle || len(events) == 0 {
		return
	}
	if last := events[len(events)-1]; last.Payload.Text() != "" {
		t.latest = &objection{by: a.hat, gist: a.gist, text: last.Payload.Summary(), kind: peer}
		if readOnly(a.brief.writes) {
			t.latest.kind = reviewer
		}
	}
}

func readOnly(writes []string) bool { return writes != nil && len(writes) == 0 }

// sentBack counts the objection that a hat is being activated to meet. It
// returns why the work must end, if that has been made too often, or else "".
func (l *Loop) sentBack(s *scope, h *hats.Hat, events []Event) string {
	t, o := &s.attempts, s.attempts.latest
	if h.Agent == nil || o == nil {
		return ""
	}
	may := writes(l.evaluation(s, events), h)
	if !readOnly(may) || o.kind != check {
		t.latest = nil
	}
	// A hat with no part in the code may be waiting for something outside, or working in the scratchpad.
	author := len(may) > 0 || t.authors[h.ID]
	switch {
	case t.code == "" || o.gist == "" || o.by == h.ID || readOnly(may):
		return ""
	case o.kind == peer && t.left[h.ID] != t.code, !author && !l.expectsChange():
		return ""
	}
	r := refusal{hat: h.ID, by: o.by, gist: o.gist, code: t.code}
	if !author || o.kind == peer {
		r.edits = t.edits
	}
	why := l.repeated(s, r, o.text)
	if why != "" && (!author || o.kind == check && l.expectsChange()) {
		why += "\nIf it is only waiting for something, set event_loop.refusal_limit to 0."
	}
	return why
}

// expectsChange reports that the workflow has not asked for patience with turns that change nothing.
func (l *Loop) expectsChange() bool {
	const usual = 5
	limit := l.workflow.Loop.StallLimit
	return limit > 0 && limit <= usual
}

// refuseCode fails a try for what it did to the files, or for what the gates
// make of them. It ends the activation if that has happened too often.
func (l *Loop) refuseCode(s *scope, f Finished) {
	a, why := s.active, ""
	if s.attempts.code != "" && f.Gist != "" && !s.isWorker() {
		why = l.repeated(s, refusal{hat: a.hat, gist: f.Gist, code: s.attempts.code}, f.Failure)
	}
	if why == "" {
		l.refuse(s, f.Failure, f.Instant)
		return
	}
	l.addEffect(Refused{Hat: a.hat, Place: s.Place, Reason: f.Failure, Dropped: a.output.events})
	a.again = failedTry + f.Failure
	l.giveUp(s, PayloadOf(why), Ending{Reason: OutOfTries, Detail: why})
}

// repeated counts a refusal, and explains it once it has reached the limit.
func (l *Loop) repeated(s *scope, r refusal, text string) string {
	s.attempts.refused[r]++
	times, loop := s.attempts.refused[r], l.workflow.Loop
	if loop.RefusalLimit <= 0 || loop.Persistent || times < loop.RefusalLimit {
		return ""
	}
	if r.by != "" {
		text = r.by + ": " + text
	}
	return fmt.Sprintf("%s met the same refusal of the same code %s, so more turns will not help. "+
		"Remove its cause, or say how with `ralph emit %s TEXT`, and continue. The refusal: %s",
		r.hat, phrase.Count(times, "time"), TopicGuidance, strings.TrimSpace(text))
}

// endWork ends an agent's work in the way that the workflow has provided for, and
// reports whether there was one: as a failure, or else as if its budget were spent.
func (l *Loop) endWork(s *scope, a *activation, taken []delivery, why string) bool {
	takes := func(e Event) bool { return l.route(s, []Event{e})[0].routed() }
	asFailure := takes(Event{Topic: a.hat + suffixFailed, Payload: PayloadOf(why)})
	if !asFailure && !takes(s.exhaustion(a.hat, taken)) {
		return false
	}
	l.addEffect(Announced{Hat: a.hat, Place: s.Place, Text: why})
	if asFailure {
		s.active = a
		l.fail(s, why)
	} else {
		l.exhausted(s, a.hat, taken)
	}
	return true
}

// forgive gives all work a fresh chance, since a person has had a hand in it.
func (l *Loop) forgive() {
	for _, s := range l.top.kept() {
		clear(s.attempts.refused)
	}
}
