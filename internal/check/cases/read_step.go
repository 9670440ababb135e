package cases

import (
	"cmp"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

func (r *reader) readReplies(section *node) map[actor][]reply {
	all := map[actor][]reply{}
	for who, value := range section.All() {
		all[parseActor(who.Text)] = r.repliesOf(who, value)
	}
	return all
}

// repliesOf reads one reply, or a list of them.
func (r *reader) repliesOf(who, value *node) (replies []reply) {
	if value.Kind != yamltree.List {
		return r.readReply(who, value)
	}
	if len(value.Items) == 0 {
		r.errorf(value, "value", "%s has an empty list of replies; for a turn that emits nothing, write {}", who.Text)
	}
	for _, item := range value.Items {
		replies = append(replies, r.readReply(who, item)...)
	}
	return replies
}

func (r *reader) readSteps(list *node, c *Case) (steps []step) {
	// Each resume builds on the settings of the session before.
	before := eventloop.Resumed{Workflow: c.workflow, Session: c.started.Session}
	for _, n := range list.List() {
		if n.Kind == yamltree.List {
			steps = append(steps, r.readSteps(n, c)...) // an alias of shared steps
			continue
		}
		who, value := n, &node{Pos: n.Pos}
		if len(n.Entries) == 1 {
			who, value = n.Entries[0].Key, n.Entries[0].Value
		} else if n.Kind != yamltree.Scalar {
			r.errorf(n, "value", "a step is one hat and its reply, such as `writer: draft.ready`; start each with its own -")
			continue
		}
		if input := r.readInput(who, value.Clone(), &before); input != nil {
			steps = append(steps, step{actor: actor{name: who.Text}, reply: reply{at: who}, input: input})
			continue
		}
		for _, reply := range r.repliesOf(who, value) {
			steps = append(steps, step{actor: parseActor(who.Text), reply: reply})
		}
	}
	return steps
}

// readInput reads a step that no job asks for, or gives nil for any other.
func (r *reader) readInput(who, value *node, before *eventloop.Resumed) eventloop.Input {
	switch who.Text {
	case guidance:
		return eventloop.Guidance{Text: value.Str()}
	case withdraw:
		return eventloop.Withdrawn{Advice: eventloop.Advice{Text: value.Str()}}
	case inject:
		return eventloop.Injected{Event: r.readEvent(value)}
	case pause:
		return eventloop.Pause{Off: value.Value == false}
	case stop:
		r.conform(value, stopShape, stop)
		reason := cmp.Or(eventloop.Reason(value.Get("ending").Str()), eventloop.Stopped)
		return eventloop.Stop{Ending: eventloop.Ending{Reason: reason, Hat: value.Get("hat").Str()}, Now: value.Get("now").Bool()}
	case resume:
		r.conform(value, resumeShape, resume)
		*before = r.readResume(value, *before)
		return *before
	}
	return nil
}

func (r *reader) readResume(n *node, before eventloop.Resumed) eventloop.Resumed {
	in := eventloop.Resumed{Workflow: r.load(before.Workflow, n, n), Session: session(n, before.Installed), Grants: map[string]int{}}
	in.Reopen = n.Get("reopen").Str()
	if auto := n.Get("auto"); auto != nil {
		in.Auto = new(auto.Bool())
	}
	if n.Get("prompt") != nil {
		in.Objective = new(runInfo(in.Workflow, n))
	}
	for hat, more := range n.Get("grant").All() {
		r.checkHat(hat, hat.Text)
		in.Grants[hat.Text] = more.Int()
	}
	return in
}
