package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// TestRealWorkflowsAreWalkedToAnEnding has a script play each third-party
// workflow, in as many runs as it takes to use every edge that can be reached.
func TestRealWorkflowsAreWalkedToAnEnding(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testkit.Shared(t), "corpus", "hats", "*.yml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("the corpus has no workflows: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			walkWorkflow(t, file)
		})
	}
}

func walkWorkflow(t *testing.T, file string) {
	p := scenario.NewProject(t, "-- PROMPT.md --\nDo the work.\n", "")
	raw, err := os.ReadFile(file)
	p.Check(err)
	if _, err := loadText(string(raw)); err != nil {
		t.Skipf("it does not load: %v", err)
	}
	text := disarm(p, raw)
	w, err := loadText(text)
	p.Check(err)
	p.Check(os.WriteFile(filepath.Join(p.Dir, "ralph.yml"), []byte(text), 0o644))
	taken, worn := map[edge]bool{}, map[string]bool{}
	for before := 0; ; before = len(taken) {
		route := planWalk(w, taken)
		if len(taken) == before {
			break
		}
		route.play(p)
		for hat := range route.turns {
			worn[hat] = true
		}
	}
	delete(worn, w.Coordinator.ID)
	if len(taken) == 0 || len(worn) != len(w.Hats) {
		t.Errorf("only %d of %d hats are reached, by %d edges", len(worn), len(w.Hats), len(taken))
	}
}

func (w *walk) play(p *scenario.Project) {
	script, err := yaml.Marshal(w.turns)
	p.Check(err)
	p.Check(os.WriteFile(filepath.Join(p.Dir, "agent.yml"), script, 0o644))

	status, headline := 0, "\nCompleted: "
	if w.Loop.Persistent {
		status, headline = 2, "\nStopped (max_iterations)"
	}
	out := p.Exits(status, fmt.Sprintf("ralph run -q -b script -c cli.script=agent.yml -P PROMPT.md --max-iterations %d", w.length))
	p.Contains(out, headline, fmt.Sprintf("Iterations: %d,", w.length))
	if strings.Contains(out, "refused") || strings.Contains(out, ": failed") {
		p.Errorf("a turn was refused:\n%s", out)
	}
}

func loadText(text string) (*hats.Workflow, error) {
	return hats.Load(hats.Sources{Files: []hats.File{{Role: hats.RoleProject, Name: "ralph.yml", Text: text}}}, hats.Options{})
}

// disarm keeps only the keys that route events, so that nothing in the file is
// ever run, and none of its paths is touched.
func disarm(p *scenario.Project, raw []byte) string {
	var document yaml.Node
	p.Check(yaml.Unmarshal(raw, &document))
	top := keep(document.Content[0], "event_loop", "core", "events", "hats", "completion_promise")
	keep(top["core"], "guardrails")
	keep(top["event_loop"], "starting_event", "completion_promise", "cancellation_promise", "required_events", "enforce_hat_scope", "persistent")
	for i := 1; top["hats"] != nil && i < len(top["hats"].Content); i += 2 {
		keep(top["hats"].Content[i], "name", "description", "triggers", "publishes", "default_publishes", "instructions",
			"extra_instructions", "max_activations", "concurrency", "aggregate")
	}
	text, err := yaml.Marshal(&document)
	p.Check(err)
	return string(text)
}

// keep drops a mapping's other keys, and returns the values that are left.
func keep(mapping *yaml.Node, keys ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	if mapping == nil {
		return values
	}
	var content []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		if slices.Contains(keys, pair[0].Value) {
			content, values[pair[0].Value] = append(content, pair...), pair[1]
		}
	}
	mapping.Content = content
	return values
}

// A walk is planned apart from the engine, as a reader of the file would
// expect it to go. If the engine routes otherwise, the turns do not add up.
type walk struct {
	*hats.Workflow
	turns  map[string][]map[string]any
	length int
	taken  map[edge]bool
}

type edge struct {
	hat   *hats.Hat
	topic string
}

// planWalk takes the nearest edge that is not yet taken, while there is one, and then completes.
func planWalk(workflow *hats.Workflow, taken map[edge]bool) *walk {
	w := &walk{Workflow: workflow, turns: map[string][]map[string]any{}, taken: taken}
	promise := w.Loop.CompletionPromise
	for at := w.taker(w.Loop.StartingEvent); ; {
		path := w.shortest(at, 1, func(e edge) bool { return !w.taken[e] && e.topic != promise })
		if path == nil {
			if path = w.shortest(at, 0, func(e edge) bool { return !w.taken[e] && e.topic == promise }); path == nil {
				path = w.shortest(at, 0, func(e edge) bool { return e.topic == promise })
			}
			w.take(path)
			return w
		}
		w.take(path)
		at = w.taker(path[len(path)-1].topic)
	}
}

func (w *walk) take(path []edge) {
	for _, e := range path {
		w.length++
		w.taken[e] = true
		w.turns[e.hat.ID] = append(w.turns[e.hat.ID], map[string]any{"write": map[string]string{"work": "$RALPH_ITERATION"}, "emit": e.topic})
	}
}

// shortest finds a path to a wanted edge, which leaves each hat spare activations.
func (w *walk) shortest(from *hats.Hat, spare int, wanted func(edge) bool) []edge {
	paths := map[*hats.Hat][]edge{from: nil}
	for queue := []*hats.Hat{from}; len(queue) > 0; queue = queue[1:] {
		for _, topic := range w.topicsOf(queue[0]) {
			e, next := edge{queue[0], topic}, w.taker(topic)
			path := append(slices.Clone(paths[e.hat]), e)
			ends := topic == w.Loop.CompletionPromise
			if !ends && !w.affords(path, next, spare) {
				continue
			}
			if wanted(e) {
				return path
			}
			if _, seen := paths[next]; !seen && !ends {
				paths[next], queue = path, append(queue, next)
			}
		}
	}
	return nil
}

func (w *walk) affords(path []edge, h *hats.Hat, spare int) bool {
	if h.MaxActivations == nil {
		return true
	}
	limit, _ := h.MaxActivations.Eval(&hats.Env{})
	onPath := len(slices.DeleteFunc(slices.Clone(path), func(e edge) bool { return e.hat != h }))
	return len(w.turns[h.ID])+onPath+spare < limit.(int)
}

func (w *walk) taker(topic string) *hats.Hat {
	for _, takes := range []func([]string, string) bool{slices.Contains[[]string], hats.MatchAny} {
		for _, h := range w.Hats {
			if takes(h.Triggers, topic) {
				return h
			}
		}
	}
	return w.Coordinator
}

var toldToEmit = regexp.MustCompile("(?i)(?:ralph emit +[\"']?|(?:emit|publish) +`)([a-z_][\\w-]*(?:\\.[\\w-]+)+)")

// topicsOf lists what a hat declares, what its text tells it to emit, and what
// the loader says that the text implies.
func (w *walk) topicsOf(h *hats.Hat) []string {
	topics := slices.Concat(h.Agent.Publishes, h.Agent.Implied)
	for _, match := range toldToEmit.FindAllStringSubmatch(h.Agent.Instructions.Source, -1) {
		topics = append(topics, match[1])
	}
	return slices.DeleteFunc(topics, func(topic string) bool {
		return strings.Contains(topic, "*") || strings.HasPrefix(topic, "human.") || topic == w.Loop.CancellationPromise
	})
}
