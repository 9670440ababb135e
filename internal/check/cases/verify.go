package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/lists"
)

// gap stands for any number of events in an expected trace.
const gap = "..."

func (p *player) verify() {
	if len(p.ahead) > 0 {
		p.failf(p.ahead[0].at, "this step of %s never came: %s", p.ahead[0].actor, describe(p.Ending))
		return
	}
	p.verifyEnding()
	p.verifyTrace()
	p.verifyNever()
	p.verifyShown()
	if want, got := p.expect.turns, p.loop.Status().Iterations; want != nil && want.Int() != got {
		p.failf(want, "agent turns: want %d, got %d", want.Int(), got)
	}
	if len(p.Failures) == 0 {
		p.verifyRepliesUsed()
	}
}

func describe(e eventloop.Ending) string {
	text := fmt.Sprintf("the run ended as %s (exit %d)", e.Reason, e.Reason.ExitCode())
	if e.Reason == eventloop.Waiting {
		return text + ": " + e.Hat + " has no answer"
	}
	return strings.TrimSuffix(text+": "+e.Detail, ": ")
}

func (p *player) unanswered(r request) {
	at, waiting := p.expect.at, ""
	if len(p.ahead) > 0 {
		at, waiting = p.ahead[0].at, " before this step"
	}
	p.failf(at, "%s takes a turn%s, and has no reply; give it one of: %s", r.actors()[0], waiting, strings.Join(append(slices.Clip(r.topics), "{}"), ", "))
}

func (p *player) verifyEnding() {
	e, got := p.expect, p.Ending
	switch want := cmp.Or(e.ending.Str(), string(eventloop.Completed)); {
	case (e.ending != nil || e.exit == nil) && want != string(got.Reason):
		p.failf(cmp.Or(e.ending, e.at), "want %s, but %s", want, describe(got))
	case e.exit != nil && e.exit.Int() != got.Reason.ExitCode():
		p.failf(e.exit, "want exit %d, but %s", e.exit.Int(), describe(got))
	case e.hat != nil && e.hat.Text != got.Hat:
		p.failf(e.hat, "want the ending to name %s, but it names %s", e.hat.Text, cmp.Or(got.Hat, "no hat"))
	case !strings.Contains(got.Detail, e.detail.Str()):
		p.failf(e.detail, "want the ending to say %q, but %s", e.detail.Text, describe(got))
	}
}

// is reports whether the entry has a topic, or wakes a hat, perhaps in an item.
func (e Entry) is(text string) bool {
	want := parseActor(text)
	here := slices.Contains(request{items: e.Items}.actors(), actor{item: want.item})
	return e.Refusal == "" && here && (hats.Match(want.name, e.Topic) || want.name == e.Triggered)
}

func (p *player) verifyTrace() {
	if p.expect.trace == nil {
		return
	}
	wants := p.expect.trace.Items
	events := lists.Filter(p.Trace, func(e Entry) bool { return e.Refusal == "" })
	// ends lists, in order, the numbers of events that the wants so far can account for.
	ends := []int{0}
	for i, want := range wants {
		next := consume(events, ends, want.Text)
		if len(next) == 0 {
			p.failf(want, "%s", mismatch(events, ends, want.Text, i > 0 && wants[i-1].Text == gap))
			return
		}
		ends = next
	}
	if last := ends[len(ends)-1]; last < len(events) {
		p.failf(p.expect.trace, "the trace goes on, with %s as event %d; end the list with %s to allow that", events[last].name(), last+1, gap)
	}
}

func consume(events []Entry, ends []int, want string) (next []int) {
	for at := ends[0]; at <= len(events); at++ {
		if _, from := slices.BinarySearch(ends, at); want == gap {
			next = append(next, at)
		} else if from && at < len(events) && events[at].is(want) {
			next = append(next, at+1)
		}
	}
	return next
}

func mismatch(events []Entry, ends []int, want string, afterGap bool) string {
	switch at := ends[len(ends)-1]; {
	case afterGap && ends[0] == 0:
		return want + " is not in the trace"
	case afterGap:
		return fmt.Sprintf("want %s after event %d, but it never comes", want, ends[0])
	case at == len(events):
		return fmt.Sprintf("want %s as event %d, but the trace has ended", want, at+1)
	default:
		return fmt.Sprintf("want %s as event %d, got %s", want, at+1, events[at].name())
	}
}

func (p *player) verifyNever() {
	for _, never := range p.expect.never.List() {
		if slices.ContainsFunc(p.Trace, func(e Entry) bool { return e.is(never.Text) }) {
			p.failf(never, "%s is in the trace", never.Text)
		}
	}
}

func (p *player) verifyShown() {
	for who, value := range p.expect.shown.All() {
		var texts []string
		for _, s := range p.shown {
			if slices.Contains(s.actors(), parseActor(who.Text)) {
				texts = append(texts, s.text)
			}
		}
		wants := value.Items
		if value.Kind != yamltree.List {
			wants = []*node{value}
		}
		for _, want := range wants {
			if len(texts) == 0 {
				p.failf(want, "%s was never triggered", who.Text)
			} else if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, flagText(want)) }) {
				p.failf(want, "%s was never shown %q; the last it got was %.600q", who.Text, flagText(want), strings.TrimSpace(texts[len(texts)-1]))
			}
		}
	}
}

// verifyRepliesUsed holds a case to its own replies; the defaults may go unused.
func (p *player) verifyRepliesUsed() {
	for who, list := range p.replies[0] {
		if used := p.served[&list[0]]; used < len(list) && !list[used].waits {
			p.failf(list[used].at, "this reply of %s was never needed", who)
		}
	}
	slices.SortFunc(p.Failures, func(a, b hats.Diagnostic) int { return a.Pos.Line - b.Pos.Line })
}

// Render returns the failures, and then the trace with its events numbered.
func (r Result) Render() string {
	var text strings.Builder
	for _, d := range r.Failures {
		text.WriteString(d.Render() + "\n")
	}
	const head, tail = 100, 20
	number := 0
	for i, e := range r.Trace {
		label := ""
		if e.Refusal == "" {
			number++
			label = fmt.Sprint(number)
		}
		if i < head || i >= len(r.Trace)-tail {
			fmt.Fprintf(&text, "%5s  %s\n", label, e)
		}
	}
	return text.String()
}
