package cases

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

// readReply gives a reply as often as its `times` says.
func (r *reader) readReply(who, value *node) []reply {
	// Conform rewrites a node, which several cases may read.
	n, name := value.Clone(), parseActor(who.Text).name
	var p reply
	if slices.Contains([]string{gates, merge, worktree}, name) {
		p = r.checkReply(n, name)
	} else if h := r.checkHat(who, name, gates, merge, worktree, guidance, withdraw, inject, pause, stop, resume); h != nil {
		p = r.hatReply(n, h, who)
	}
	p.at = value
	if value.Kind == yamltree.Null {
		p.at = who
	}
	return slices.Repeat([]reply{p}, min(max(1, n.Get("times").Int()), mostInputs))
}

func (r *reader) hatReply(n *node, h *hats.Hat, who *node) reply {
	switch {
	case h.Agent != nil:
		return r.agentReply(n, h)
	case h.Run != nil:
		return r.commandReply(n, h)
	case h.Ask != nil:
		return r.askReply(n, h)
	}
	r.errorf(who, "value", "%s needs no reply: ralph itself does its work", h.ID)
	return reply{}
}

// takeTopics takes a hat's topics, with their payloads, out of a reply, and
// checks the keys that are left. A reply that is one word is a topic.
func (r *reader) takeTopics(n *node, s *shape, h *hats.Hat, allowed []string) (topics []yamltree.Entry) {
	if n.Kind == yamltree.Scalar {
		topics = []yamltree.Entry{{Key: n.Clone(), Value: &node{}}}
		*n = node{Pos: n.Pos}
	}
	n.Entries = slices.DeleteFunc(n.Entries, func(e yamltree.Entry) bool {
		if s.Field(e.Key.Text) == nil {
			topics = append(topics, e)
		}
		return s.Field(e.Key.Text) == nil
	})
	r.conform(n, s, h.ID)
	for _, e := range topics {
		if topic := e.Key.Text; s.Field(topic) != nil && !slices.Contains(allowed, topic) {
			r.errorf(e.Key, "value", "%s needs a value, as in {%s: ...}", topic, topic)
		} else if !hats.MatchAny(allowed, topic) {
			r.errorf(e.Key, "unknown-topic", "%s cannot reply %q; %s", h.ID, topic, phrase.Hint(topic, slices.Concat(allowed, s.Names())))
		}
	}
	return topics
}

// payload gives what was written, else the topic's entry in `payloads`.
func (r *reader) payload(topic string, written *node) eventloop.Payload {
	if written == nil || written.Kind == yamltree.Null {
		return r.payloads[topic]
	}
	return eventloop.PayloadOf(written.Data())
}

// readEvent reads TOPIC or {TOPIC: PAYLOAD}, which may be any topic at all.
func (r *reader) readEvent(n *node) eventloop.Event {
	topic, payload := n, (*node)(nil)
	if len(n.Entries) == 1 {
		topic, payload = n.Entries[0].Key, n.Entries[0].Value
	} else if n.Kind != yamltree.Scalar {
		r.errorf(n, "value", "an event is a topic, or {TOPIC: PAYLOAD}")
	}
	return eventloop.Event{Topic: topic.Text, Payload: r.payload(topic.Text, payload)}
}

func jobReply(n *node) reply {
	return reply{takes: n.Get("seconds").Duration(), finished: eventloop.Finished{
		Failure:     n.Get("fail").Str(),
		Interrupted: n.Get("interrupted").Bool(),
		Changed:     n.Get("changed") == nil || n.Get("changed").Bool(),
		OpenTasks:   n.Get("open_tasks").Strings(),
	}}
}

func (r *reader) agentReply(n *node, h *hats.Hat) reply {
	allowed := append(h.Topics(), eventloop.TopicQuestion, eventloop.TopicResponse)
	if !r.w.Loop.EnforceHatScope {
		allowed = []string{"*"}
	}
	topics := r.takeTopics(n, agentShape, h, allowed)
	p := jobReply(n)
	f := &p.finished
	f.LastLine, f.CostUSD, f.Instant = n.Get("say").Str(), n.Get("cost").Float(), n.Get("instant").Bool()
	f.Code = n.Get("leaves_code").Str()
	for _, e := range topics {
		if e.Key.Text == eventloop.TopicResponse {
			p.answer.Text = cmp.Or(e.Value.Str(), someAnswer)
		} else {
			f.Events = append(f.Events, eventloop.Event{Topic: e.Key.Text, Payload: r.payload(e.Key.Text, e.Value)})
		}
	}
	for _, item := range n.Get("emit").List() {
		f.Events = append(f.Events, r.readEvent(item))
	}
	for i, item := range n.Get("wave").List() {
		e := r.readEvent(item)
		e.Wave = eventloop.Wave{WaveID: fmt.Sprint("wave-", n.Pos.Line), WaveIndex: i, WaveTotal: len(n.Get("wave").Items)}
		f.Events = append(f.Events, e)
	}
	if t := n.Get("trouble"); t != nil {
		f.Trouble = &eventloop.Trouble{Class: t.Get("class").Str(), Message: t.Get("message").Str(), Stated: t.Get("stated").Bool()}
		p.retry = t.Get("retry").Duration()
	}
	return p
}

const someAnswer = "An answer."

// commandReply turns a topic into the exit status that gives it.
func (r *reader) commandReply(n *node, h *hats.Hat) reply {
	statuses := statusesOf(h)
	topics := r.takeTopics(n, commandShape, h, slices.Sorted(maps.Keys(statuses)))
	p, output := jobReply(n), n.Get("output")
	p.finished.Exit = n.Get("exit").Int()
	if e, named := r.single(topics); named {
		p.finished.Exit, output = statuses[e.Key.Text], cmp.Or(output, e.Value)
	}
	p.finished.Output = r.payload(topicOf(h, p.finished.Exit), output)
	return p
}

func (r *reader) single(topics []yamltree.Entry) (yamltree.Entry, bool) {
	if len(topics) > 1 {
		r.errorf(topics[1].Key, "value", "this reply has the topic %s already; for several replies, write a list", topics[0].Key.Text)
	}
	return append(topics, yamltree.Entry{})[0], len(topics) > 0
}

// statusesOf gives, for each topic of a command, the least status that leads to it.
func statusesOf(h *hats.Hat) map[string]int {
	statuses := map[string]int{}
	for status := 255; status >= 0; status-- {
		statuses[topicOf(h, status)] = status
	}
	delete(statuses, "")
	return statuses
}

func topicOf(h *hats.Hat, status int) string {
	if topic, special := h.Run.Exits[status]; special {
		return topic
	}
	if status == 0 {
		return h.Run.OK
	}
	return cmp.Or(h.Run.Fail, h.ID+".failed")
}

func (r *reader) askReply(n *node, h *hats.Hat) reply {
	e, named := r.single(r.takeTopics(n, askShape, h, h.Topics()))
	p := reply{waits: n.Get("wait").Bool(), answer: eventloop.Answer{Choice: n.Get("choice").Str(), Text: n.Get("text").Str()}}
	if named {
		p.answer.Choice, p.answer.Text = e.Key.Text, cmp.Or(p.answer.Text, e.Value.Str())
	}
	return p
}

// checkReply reads how the gates, a merge or the opening of a worktree go.
func (r *reader) checkReply(n *node, name string) reply {
	if n.Kind == yamltree.Scalar {
		word := n.Clone()
		if *n = (node{Kind: yamltree.Map, Pos: n.Pos}); word.Text == "fail" {
			n.Set(yamltree.String(name[1:]+" failed", n.Pos), "fail")
		} else if word.Text != "pass" {
			r.errorf(word, "value", "%s is pass, fail or {fail: REASON}, not %q", name, word.Text)
		}
	}
	r.conform(n, checkShape, name)
	p := jobReply(n)
	p.finished.Changed = n.Get("changed").Bool()
	return p
}
