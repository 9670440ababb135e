package cases

import (
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/lang/grammar"
)

type shape = grammar.Shape

func field(name string, kind grammar.Kind) *shape { return &shape{Name: name, Kind: kind} }

func listOf(name string, kind grammar.Kind) *shape {
	return &shape{Name: name, Kind: grammar.List, Elem: &shape{Kind: kind}}
}

func mapOf(name, key string, kind grammar.Kind) *shape {
	return &shape{Name: name, Kind: grammar.Map, Elem: field(key, kind)}
}

func object(name, short string, fields ...*shape) *shape {
	return &shape{Name: name, Kind: grammar.Object, Short: short, Fields: fields}
}

var reasons = []eventloop.Reason{
	eventloop.Completed, eventloop.Cancelled, eventloop.Failed, eventloop.OutOfTries, eventloop.DeadEnd, eventloop.Stalled,
	eventloop.BackendDown, eventloop.Stopped, eventloop.Crashed, eventloop.MaxIterations, eventloop.MaxRuntime,
	eventloop.MaxCost, eventloop.MaxActivations, eventloop.Stepped, eventloop.Deadline, eventloop.Reserved,
	eventloop.Waiting, eventloop.Interrupted,
}

func reason(name string) *shape {
	s := field(name, grammar.String)
	for _, r := range reasons {
		s.Enum = append(s.Enum, string(r))
	}
	return s
}

// sessionKeys stand for the flags of `ralph run`, and of a resume.
var sessionKeys = []*shape{
	mapOf("params", "NAME", grammar.Anything),
	mapOf("set", "KEY", grammar.Anything),
	field("auto", grammar.Bool),
	field("step", grammar.Bool),
	listOf("installed", grammar.String),
	field("prompt", grammar.Prose),
	field("prompt_path", grammar.Prose),
	field("spec_dir", grammar.Prose),
}

var settingKeys = slices.Concat(sessionKeys, []*shape{
	listOf("guidance", grammar.Prose),
	field("run_id", grammar.Prose),
	mapOf("payloads", "TOPIC", grammar.Anything),
	mapOf("replies", "HAT", grammar.Anything),
})

var caseShape = object("", "", slices.Concat([]*shape{
	field("name", grammar.Prose),
	listOf("steps", grammar.Anything),
	object("expect", "ending",
		reason("ending"), field("exit", grammar.Int), field("hat", grammar.String), field("detail", grammar.Prose),
		listOf("trace", grammar.Prose), listOf("never", grammar.Prose), mapOf("shown", "HAT", grammar.Anything), field("turns", grammar.Int)),
	listOf("assume", grammar.Prose),
}, settingKeys)...)

var fileShape = object("", "",
	field("workflow", grammar.Prose),
	field("anchors", grammar.Anything),
	object("defaults", "", settingKeys...),
	&shape{Name: "cases", Kind: grammar.List, Elem: caseShape, Required: true, Doc: "A list of scripted runs."},
)

var jobKeys = []*shape{
	field("fail", grammar.Prose),
	field("interrupted", grammar.Bool),
	field("changed", grammar.Bool),
	listOf("open_tasks", grammar.Prose),
	field("seconds", grammar.Number),
	{Name: "times", Kind: grammar.Int, Positive: true},
}

// The keys of a reply, beside the topics, by the kind of actor.
var (
	agentShape = object("", "", slices.Concat(jobKeys, []*shape{
		listOf("emit", grammar.Anything),
		listOf("wave", grammar.Anything),
		field("say", grammar.Prose),
		field("cost", grammar.Number),
		field("instant", grammar.Bool),
		field("leaves_code", grammar.String),
		object("trouble", "class", field("class", grammar.String), field("message", grammar.Prose),
			field("retry", grammar.Number), field("stated", grammar.Bool)),
	})...)
	commandShape = object("", "", slices.Concat(jobKeys, []*shape{
		{Name: "exit", Kind: grammar.Int, Signed: true}, field("output", grammar.Anything),
	})...)
	askShape = object("", "", field("choice", grammar.String), field("text", grammar.Prose), field("wait", grammar.Bool),
		&shape{Name: "times", Kind: grammar.Int, Positive: true})
	checkShape = object("", "", jobKeys...)

	stopShape   = object("", "ending", reason("ending"), field("hat", grammar.String), field("now", grammar.Bool))
	resumeShape = object("", "", append(slices.Clip(sessionKeys), mapOf("grant", "HAT", grammar.Int), field("reopen", grammar.Prose))...)
)
