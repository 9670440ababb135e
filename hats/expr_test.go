package hats_test

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ralph/ralph/hats"
)

// compile puts YAML where a value of the kind is wanted, on line 6.
func compile(kind hats.Kind, value string) (*hats.Expr, error) {
	const each = "for_each: {start: s, ok: o, done: LOOP_COMPLETE, "
	const publish = "publish: LOOP_COMPLETE, "
	place := map[hats.Kind]string{
		hats.Any: "publish: {topic: LOOP_COMPLETE, payload: @}", hats.Text: publish + "announce: @",
		hats.Bool: publish + "when: @", hats.Int: publish + "max_activations: @",
		hats.List: each + "items: @}", hats.Words: "run: {ok: LOOP_COMPLETE, command: @}",
	}[kind]
	w, err := hats.Parse("e.yml", "version: 1\nparams: {n: 2, list: [a, b]}\nhats:\n  h:\n    {\n"+"     "+strings.Replace(place, "@", value, 1)+"}")
	if err != nil {
		return nil, err
	}
	switch h := w.Hats[0]; kind {
	case hats.Any:
		return h.Publish.Payload, nil
	case hats.Text:
		return h.Announce, nil
	case hats.Bool:
		return h.When, nil
	case hats.Int:
		return h.MaxActivations, nil
	case hats.List:
		return h.ForEach.Items, nil
	}
	return w.Hats[0].Run.Argv, nil
}

var env = &hats.Env{
	Event:     hats.Message{Topic: "t", Payload: map[string]any{"z": 1e6, "a": "${{ 1 }}", "m": []any{1, "<x>"}}},
	Installed: []string{"codex"},
	Latest:    func(topic string) any { return topic + "!" },
}

func TestExpressions(t *testing.T) {
	for _, c := range []struct {
		kind   hats.Kind
		yaml   string
		want   any
		static bool
	}{
		{hats.Text, `"${{ params.n }}"`, "2", true},
		{hats.Text, `"$${{ a }} ${{ '}}' }} ${{ {a: {b: 1}}.a.b }}"`, "${{ a }} }} 1", true},
		{hats.Text, `"${{ event.payload.z }} ${{ event.payload.m }} [${{ item }}] ${{ event.payload.a }}"`, `1000000 [1,"<x>"] [] ${{ 1 }}`, false},
		{hats.Text, `"${{ latest('t') }} ${{ times('t') }}"`, "t! 0", false},
		{hats.Int, `"${{ params.n * 3 / 2 }}"`, 3, true},
		{hats.Int, `"${{ event.payload.z }}"`, 1000000, false},
		{hats.Bool, `no`, false, true},
		{hats.Bool, `"'codex' in installed"`, true, false},
		{hats.Bool, `"${{ params.n > 1 }}"`, true, true},
		{hats.Bool, `event.payload.absent`, false, false},
		{hats.Bool, `"event.payload.absent ?? true"`, true, false},
		{hats.List, `keys(event.payload)`, []any{"a", "m", "z"}, false},
		{hats.List, `"map(toPairs({b: 1, a: 2}), #[1])"`, []any{2, 1}, true},
		{hats.List, `"filter(installed, # != 'pi')"`, []any{"codex"}, false},
		{hats.List, `"run.auto ? [] : installed"`, []any{"codex"}, false},
		{hats.List, `1..params.n`, []any{1, 2}, true},
		{hats.List, `[x, {n: "${{ params.n }}"}]`, []any{"x", map[string]any{"n": 2}}, true},
		{hats.Words, `[go, 1.10, "${{ params.list }}", "${{ item }}", "", "-${{ params.list }}"]`, []string{"go", "1.10", "a", "b", "", `-["a","b"]`}, false},
		{hats.Any, `{all: "${{ params.list }}", date: 2020-01-02, ok: true}`, map[string]any{"all": []any{"a", "b"}, "date": "2020-01-02", "ok": true}, true},
		{hats.Any, `"${{ groupBy([1, 2], # > 1) }}"`, map[string]any{"false": []any{1}, "true": []any{2}}, true},
		{hats.Any, `"${{ event }}"`, map[string]any{"topic": "t", "payload": env.Event.Payload}, false},
	} {
		t.Run(c.yaml, func(t *testing.T) {
			e, err := compile(c.kind, c.yaml)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, eval(t, e, env), c.want)
			equal(t, e.Static, c.static)
		})
	}
}

func TestEvalErrors(t *testing.T) {
	for _, c := range []struct {
		kind       hats.Kind
		yaml, want string
	}{
		{hats.Text, `"a ${{ item.id }}"`, "e.yml:6:43: cannot compute `item.id`: cannot fetch id from <nil>"},
		{hats.List, `event.payload.items`, "e.yml:6:62: `event.payload.items` gives nothing, not a list"},
		{hats.Bool, `event.payload.z`, "e.yml:6:36: `event.payload.z` gives 1000000, not true or false"},
		{hats.Any, `"${{ 1 / index }}"`, "e.yml:6:48: `1 / index` gives no finite number; is it a division by 0?"},
	} {
		e, err := compile(c.kind, c.yaml)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := e.Eval(env); err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestAnyTextSurvivesAsAValueOrEscaped(t *testing.T) {
	piece := rapid.SampledFrom([]string{"${{", "}}", "{", "'", `"`, `\`, " ", "é", "\n", "item"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		template := strings.ReplaceAll(text, "${{", "$${{") + "|${{ item }}|${{ " + strconv.Quote(text) + " }}"
		e, err := compile(hats.Text, strconv.Quote(template))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := e.Eval(&hats.Env{Item: text}); got != text+"|"+text+"|"+text {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
