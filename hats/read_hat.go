package hats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

func (l *loader) hat(id, n *node) *Hat {
	h := &Hat{
		ID:             id.Text,
		Name:           cmp.Or(n.Get("name").Str(), id.Text),
		Description:    strings.TrimSpace(n.Get("description").Str()),
		Pos:            position(id.Pos),
		Triggers:       unique(n.Get("triggers").Strings()),
		When:           l.expression(n.Get("when"), Bool),
		MaxActivations: l.count(n.Get("max_activations"), 0),
		Announce:       l.template(n.Get("announce"), Text),
		ResumeEvent:    n.Get("resume_event").Str(),
		Writes:         l.template(n.Get("writes"), Words),
		Timeout:        n.Get("timeout").Duration(),
	}
	if strings.TrimSpace(id.Text) == "" || strings.Contains(id.Text, "*") {
		l.errorf(id, "value", "a hat's id is part of its topics, so it cannot be blank or have * in it")
	}
	l.globs(n.Get("writes"))
	switch body := l.body(id, n); body {
	case "run":
		h.Run = l.run(n.Get(body))
	case "ask":
		h.Ask = l.ask(n.Get(body))
	case "for_each":
		h.ForEach = l.forEach(n.Get(body))
	case "publish":
		h.Publish = l.publish(n.Get(body))
	default:
		h.Agent = l.agent(id, n)
	}
	return h
}

// body returns the key of the hat's one body, or "" for an agent.
func (l *loader) body(id, n *node) string {
	var body string
	for _, field := range grammar.Bodies {
		if key := n.Entry(field.Name).Key; key != nil && body != "" {
			l.errorf(key, "hat-body", "hat %s has both %s and %s; a hat has one body, so split it in two", id.Text, body, field.Name)
		} else if key != nil {
			body = field.Name
		}
	}
	for _, field := range grammar.AgentKeys {
		if key := n.Entry(field.Name).Key; body != "" && key != nil && !isDefault(key) {
			l.errorf(key, "hat-body", "%s is for an agent's hat, but the body of %s is %s; remove one", field.Name, id.Text, body)
		}
	}
	if body == "" && l.versioned[id.Pos.File] && cmp.Or(n.Get("instructions"), n.Get("extra_instructions")) == nil {
		l.errorf(id, "hat-body", "hat %s has no body; give it instructions, run, ask, for_each or publish", id.Text)
	}
	return body
}

func (l *loader) agent(id, n *node) *Agent {
	a := &Agent{
		Instructions:     l.instructions(id, n),
		Publishes:        unique(n.Get("publishes").Strings()),
		DefaultPublishes: n.Get("default_publishes").Str(),
		Backends:         l.backends(n),
		FailOnTrouble:    n.Get("on_trouble").Str() == "fail",
		Concurrency:      n.Get("concurrency").Int(),
		DisallowedTools:  n.Get("disallowed_tools").Strings(),
		Scratchpad:       l.w.Core.Scratchpad,
	}
	if own := n.Get("scratchpad"); own != nil {
		a.Scratchpad.Enabled = own.Get("enabled") == nil || own.Get("enabled").Bool()
		a.Scratchpad.Path = cmp.Or(own.Get("path").Str(), a.Scratchpad.Path)
	}
	if key := n.Entry("aggregate").Key; key != nil && a.Concurrency > 1 {
		l.errorf(key, "conflict", "a hat cannot both work on a wave (concurrency) and gather one (aggregate); split it in two")
	}
	return a
}

// instructions joins the hat's texts. A blank line parts the items of
// `instructions`, and each extra one starts on a new line.
func (l *loader) instructions(id, n *node) *Expr {
	main := n.Get("instructions").List()
	if lone := n.Get("instructions"); lone != nil && lone.Kind != yamltree.List {
		main = []*node{lone}
	}
	texts := slices.Concat(main, n.Get("extra_instructions").List())
	if len(texts) == 0 {
		return constant("", position(id.Pos))
	}
	var parts []term
	var source strings.Builder
	for i, text := range texts {
		var gap string
		if i > 0 && !strings.HasSuffix(texts[i-1].Text, "\n") {
			gap = "\n"
		}
		if i > 0 && i < len(main) {
			gap += "\n"
		}
		parts = append(parts, literal(gap), l.interpolate(text, false))
		source.WriteString(gap + text.Text)
	}
	return l.finish(yamltree.String(source.String(), texts[0].Pos), Text, concatenate(parts))
}

func (l *loader) run(n *node) *Run {
	r := &Run{
		Env:   mapValues(n.Get("env"), func(value *node) *Expr { return l.template(value, Text) }),
		Stdin: l.template(n.Get("stdin"), Text),
		OK:    n.Get("ok").Str(),
		Fail:  n.Get("fail").Str(),
		Exits: map[int]string{},
	}
	if check := n.Get("check"); check != nil {
		r.Check = new(check.Bool())
	}
	switch command := n.Get("command"); {
	case command == nil:
	case command.Kind == yamltree.List:
		r.Argv = l.template(command, Words)
	case l.hasExpression(command):
		l.report(Error, l.Find(command, opening), "shell",
			"shell text is never expanded; write command as a list of words, or pass the value in env and use \"$NAME\"")
	default:
		r.Shell = command.Text
	}
	for key, topic := range n.Get("exits").All() {
		status, err := strconv.Atoi(key.Text)
		if err != nil || status < 0 || status > 255 {
			l.errorf(key, "value", "an exit status is a number from 0 to 255, not %q", key.Text)
		}
		r.Exits[status] = topic.Text
	}
	return r
}

func (l *loader) ask(n *node) *Ask {
	a := &Ask{Question: l.template(n.Get("question"), Text), Auto: n.Get("auto").Str()}
	ids := l.w.tree.Get("hats").Keys()
	for topic, choice := range n.Get("choices").All() {
		l.conform(topic, &grammar.Shape{Kind: grammar.Topic}, "a choice")
		for id := range choice.Get("grant").All() {
			if !slices.Contains(ids, id.Text) {
				l.errorf(id, "unknown-hat", "there is no hat %q; %s", id.Text, phrase.Hint(id.Text, ids))
			}
		}
		a.Choices = append(a.Choices, Choice{
			Topic:       topic.Text,
			Description: choice.Get("description").Str(),
			Grant:       mapValues(choice.Get("grant"), func(more *node) *Expr { return l.count(more, 0) }),
		})
	}
	if topics := n.Get("choices").Keys(); a.Auto != "" && !slices.Contains(topics, a.Auto) {
		l.errorf(n.Get("auto"), "unknown-topic", "auto must be one of the choices; %s", phrase.Hint(a.Auto, topics))
	}
	return a
}

func (l *loader) forEach(n *node) *ForEach {
	f := &ForEach{
		Items:       l.expression(n.Get("items"), List),
		Key:         l.expression(n.Get("key"), Text),
		Concurrency: l.count(n.Get("concurrency"), 1),
		AllowEmpty:  n.Get("allow_empty").Bool(),
		Start:       n.Get("start").Str(),
		OK:          n.Get("ok").Strings(),
		Failed:      n.Get("failed").Strings(),
		Abort:       n.Get("abort").Strings(),
		Done:        n.Get("done").Str(),
		Parallel:    l.expression(n.Get("parallel"), Bool),
		After:       l.expression(n.Get("after"), Words),
		Isolate:     l.expression(n.Get("isolate"), Bool),
		Copy:        l.template(n.Get("copy"), Words),
		Shared:      l.template(n.Get("shared"), Words),
	}
	l.globs(n.Get("copy"))
	l.globs(n.Get("shared"))
	for _, topic := range n.Get("failed").List() {
		if slices.Contains(f.OK, topic.Text) {
			l.errorf(topic, "conflict", "%s is in ok too; an item ends in one way, so keep one", topic.Text)
		}
	}
	return f
}

func (l *loader) publish(n *node) *Publish {
	payload := n.Get("payload")
	if bareReference().MatchString(payload.Str()) && !l.hasExpression(payload) {
		l.warnf(payload, "expression", "this payload is plain text; for its value write ${{ %s }}", payload.Text)
	}
	return &Publish{Topic: n.Get("topic").Str(), Payload: l.template(payload, Any)}
}

// count compiles a number that may not be below least.
func (l *loader) count(n *node, least int) *Expr {
	e := l.template(n, Int)
	if e != nil && e.Static {
		if value, err := e.Eval(nil); err == nil && value.(int) < least {
			l.errorf(n, "value", "%s gives %d, but must be at least %d", n.Text, value, least)
		}
	}
	return e
}

// unique drops repeats and blanks, and keeps the order.
func unique(names []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, name := range names {
		if !seen[name] {
			seen[name] = true
			kept = append(kept, name)
		}
	}
	return kept
}
