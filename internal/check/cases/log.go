package cases

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/phrase"
)

// An Entry is one event of a trace, or a try that was refused.
type Entry struct {
	eventloop.Published
	// Items holds the keys of the items that it happened in, outermost first.
	Items []string
	// Refusal says why the try of Source was refused. The entry has no topic then.
	Refusal string
}

// name gives the entry as a case spells it.
func (e Entry) name() string { return actor{e.Topic, strings.Join(e.Items, "/")}.String() }

func (e Entry) String() string {
	if e.Refusal != "" {
		return fmt.Sprintf("(a try of %s failed: %s)", e.Source, phrase.FirstLine(e.Refusal))
	}
	text := fmt.Sprintf("%-30s", e.name()) + phrase.After(" from ", e.Source) + phrase.After(" to ", e.Triggered)
	if said := e.Payload.Summary(); e.Source == "" && strings.HasSuffix(e.Topic, ".failed") && said != "" {
		text += " (" + phrase.FirstLine(said) + ")"
	}
	return strings.TrimSpace(text)
}

// A request is a job or a question that waits for its reply.
type request struct {
	id    int
	name  string
	items []string
	asks  bool
	// topics lists what an agent may emit.
	topics []string
}

// actors lists the names that a request answers to, the most exact first.
func (r request) actors() []actor {
	all := []actor{{r.name, strings.Join(r.items, "/")}}
	for _, key := range slices.Backward(r.items) {
		all = append(all, actor{r.name, key})
	}
	return append(all, actor{name: r.name})
}

// A showing is the text that a hat was given, or gave a person.
type showing struct {
	request
	text string
}

// A log follows the effects of a run.
type log struct {
	entries  []Entry
	requests []request
	shown    []showing
	// items gives the keys that lead to each scope.
	items map[string][]string
}

func newLog() log { return log{items: map[string][]string{}} }

func (l *log) observe(effect eventloop.Effect) {
	switch e := effect.(type) {
	case eventloop.ItemStarted:
		l.items[e.Scope] = append(slices.Clip(l.items[job.Outer(e.Scope)]), e.Item)
	case eventloop.Published:
		l.entries = append(l.entries, Entry{Published: e, Items: l.items[e.Scope]})
	case eventloop.Refused:
		l.entries = append(l.entries, Entry{Published: eventloop.Published{Source: e.Hat}, Refusal: e.Reason})
	case eventloop.Announced:
		l.show(e.Hat, e.Place, e.Text)
	case eventloop.Asked:
		if !slices.ContainsFunc(l.requests, func(r request) bool { return r.id == e.ID }) {
			l.requests = append(l.requests, request{id: e.ID, name: e.Hat, items: l.items[e.Scope], asks: true})
			l.show(e.Hat, e.Place, e.Text)
		}
	case eventloop.Answered:
		l.requests = slices.DeleteFunc(l.requests, func(r request) bool { return r.id == e.Question.ID })
		l.show(e.Question.Hat, e.Question.Place, e.Question.Text)
	case eventloop.Work:
		l.request(e)
	}
}

func (l *log) request(work eventloop.Work) {
	job := work.Info()
	r := request{id: job.ID, name: job.Hat, items: l.items[job.Scope]}
	switch w := work.(type) {
	case eventloop.StartTurn:
		r.topics = w.Permit.Topics
		backend := strings.Join(slices.Concat([]string{w.Backend.Name, w.Backend.Model}, w.Backend.Args), " ")
		texts := slices.Concat([]string{backend, w.Instructions, w.Again}, w.Guidance)
		for _, answer := range w.Answers {
			texts = append(texts, answer.Text)
		}
		for _, e := range w.Events {
			texts = append(texts, e.Payload.Text())
		}
		l.show(job.Hat, job.Place, strings.Join(texts, "\n"))
	case eventloop.RunCommand:
		text := cmp.Or(w.Shell, strings.Join(w.Argv, " "))
		for _, name := range slices.Sorted(maps.Keys(w.Env)) {
			text += "\n" + name + "=" + w.Env[name]
		}
		l.show(job.Hat, job.Place, text+"\n"+w.Stdin)
	case eventloop.RunGates:
		r.name = gates
	case eventloop.OpenWorktree:
		r.name = worktree
	case eventloop.MergeWorktree:
		r.name = merge
	}
	l.requests = append(l.requests, r)
}

func (l *log) show(hat string, at eventloop.Place, text string) {
	l.shown = append(l.shown, showing{request{name: hat, items: l.items[at.Scope]}, text})
}
