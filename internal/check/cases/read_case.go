package cases

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

func (r *reader) readCase(n, defaults *node, number int) *Case {
	settings := overlay(defaults, n)
	for _, key := range []string{"params", "set", "payloads"} {
		settings.Set(overlay(defaults.Get(key), n.Get(key)), key)
	}
	r.payloads = map[string]eventloop.Payload{}
	for topic, payload := range settings.Get("payloads").All() {
		r.checkTopic(topic, topic.Text)
		r.payloads[topic.Text] = eventloop.PayloadOf(payload.Data())
	}
	c := &Case{
		Name: cmp.Or(n.Get("name").Str(), fmt.Sprint("case ", number)), file: r.file, payloads: r.payloads,
		workflow: r.load(r.w, settings, n), assume: n.Get("assume").Strings(), expect: r.readExpectation(n),
		replies: []map[actor][]reply{r.readReplies(n.Get("replies")), r.readReplies(defaults.Get("replies"))},
	}
	c.started = eventloop.Started{Run: runInfo(c.workflow, settings), Guidance: settings.Get("guidance").Strings(), Session: session(settings, nil)}
	c.steps = r.readSteps(n.Get("steps"), c)
	return c
}

// overlay gives a new mapping with the keys of both. Either may be absent.
func overlay(under, over *node) *node {
	both := &node{Kind: yamltree.Map}
	for _, n := range []*node{under, over} {
		for key, value := range n.All() {
			both.Put(yamltree.Entry{Key: key, Value: value})
		}
	}
	return both
}

func runInfo(w *hats.Workflow, settings *node) hats.RunInfo {
	info := hats.RunInfo{
		ID: cmp.Or(settings.Get("run_id").Str(), "test"), Prompt: cmp.Or(settings.Get("prompt").Str(), "The objective."),
		PromptPath: settings.Get("prompt_path").Str(), SpecDir: w.Core.SpecsDir,
		Scratchpad: w.Core.Scratchpad.Path, Auto: settings.Get("auto").Bool(),
	}
	if info.PromptPath != "" {
		info.SpecDir = path.Dir(info.PromptPath)
	}
	info.SpecDir = cmp.Or(settings.Get("spec_dir").Str(), info.SpecDir)
	return info
}

func session(settings *node, installed []string) eventloop.Session {
	if list := settings.Get("installed"); list != nil {
		installed = list.Strings()
	}
	return eventloop.Session{Installed: installed, Step: settings.Get("step").Bool()}
}

// load gives a workflow with the params and overrides of the settings.
func (r *reader) load(w *hats.Workflow, settings, at *node) *hats.Workflow {
	sources := w.Sources
	sources.Params, sources.Overrides = map[string]string{}, slices.Clone(sources.Overrides)
	maps.Copy(sources.Params, w.Sources.Params)
	for name, value := range settings.Get("params").All() {
		sources.Params[name.Text] = flagText(value)
	}
	for key, value := range settings.Get("set").All() {
		sources.Overrides = append(sources.Overrides, hats.Override{Key: key.Text, Value: flagText(value), Origin: "set"})
	}
	key := fmt.Sprintf("%q %q", sources.Params, sources.Overrides)
	if r.loaded[key] == nil {
		loaded, err := hats.Load(sources, hats.Options{})
		r.blame(err, settings, at)
		r.loaded[key] = cmp.Or(loaded, w)
	}
	return r.loaded[key]
}

// blame puts each of the loader's errors at the param or key that it names.
func (r *reader) blame(err error, settings, otherwise *node) {
	faults, _ := errors.AsType[hats.Diagnostics](err)
	for _, d := range faults {
		at := otherwise
		for key := range overlay(settings.Get("params"), settings.Get("set")).All() {
			if strings.Contains(d.Message, key.Text) {
				at = key
				break
			}
		}
		if d.Severity == hats.Error {
			r.errorf(at, d.Rule, "%s", d.Message)
		}
	}
}

// flagText spells a value as the command line would.
func flagText(n *node) string {
	if n.Kind == yamltree.Scalar {
		return n.Text
	}
	return string(eventloop.PayloadOf(n.Data()))
}

func (r *reader) readExpectation(c *node) expectation {
	n := c.Get("expect")
	e := expectation{
		at: cmp.Or(c.Entry("expect").Key, c), trace: n.Get("trace"), never: n.Get("never"), shown: n.Get("shown"),
		ending: n.Get("ending"), exit: n.Get("exit"), hat: n.Get("hat"), detail: n.Get("detail"), turns: n.Get("turns"),
	}
	for _, entry := range slices.Concat(e.trace.List(), e.never.List()) {
		if name := parseActor(entry.Text).name; name != gap && r.w.Hat(name) == nil {
			r.checkTopic(entry, name)
		}
	}
	for who := range e.shown.All() {
		r.checkHat(who, parseActor(who.Text).name)
	}
	if e.hat != nil {
		r.checkHat(e.hat, e.hat.Text)
	}
	return e
}
