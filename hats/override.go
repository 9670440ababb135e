package hats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

func (l *loader) override(o Override) {
	pos := yamltree.Position{File: cmp.Or(o.Origin, "-c "+o.Key)}
	path, shape, err := grammar.Resolve(o.Key)
	if err != nil {
		l.report(Error, pos, "unknown-key", "%v", err)
		return
	}
	if refusal := l.refuseOverride(path); refusal != "" {
		l.report(Error, pos, "override", "%s", refusal)
		return
	}
	value := overrideValue(o.Value, shape, pos)
	l.conform(value, shape, o.Key)
	if value.Kind == yamltree.Null {
		return
	}
	l.displace(strings.Join(path, "."), value)
	if under := l.w.tree.Get(path...); under != nil && under.Kind == yamltree.Map && shape.Name != "backend" {
		under.Merge(value)
		return
	}
	l.w.tree.Set(value, path...)
}

// checkWhole finds the faults around tune and the overrides, which set single keys:
// a mapping left without a required key, or given a key that it cannot have.
func (l *loader) checkWhole() {
	l.reportFaults(grammar.Incomplete(l.w.tree))
}

func (l *loader) refuseOverride(path []string) string {
	ids := l.w.tree.Get("hats").Keys()
	switch {
	case path[0] == "params":
		return "set a parameter with --param NAME=VALUE"
	case path[0] == "tune":
		return "tune is for files; here, write -c hats.ID.KEY=VALUE"
	case grammar.IsPhone(path[0]):
		return path[0] + " can be set only in a file"
	case path[0] == "version":
		return "version can be set only in a file"
	case path[0] == "hats" && len(path) > 2 && (path[2] == "import" || grammar.Hat.Field(path[2]).Versioned):
		return path[2] + " can be set only in a file"
	case path[0] == "hats" && len(path) > 1 && !slices.Contains(ids, path[1]):
		return "there is no hat " + path[1] + "; " + phrase.Hint(path[1], ids)
	}
	return ""
}

// overrideValue reads text from the command line as the shape expects.
func overrideValue(text string, shape *grammar.Shape, pos yamltree.Position) *node {
	structured := slices.Contains([]grammar.Kind{
		grammar.List, grammar.Map, grammar.Object, grammar.Anything, grammar.Command, grammar.Expression,
	}, shape.Kind)
	if structured && strings.IndexAny(strings.TrimSpace(text), "[{") == 0 {
		if n, err := yamltree.Parse(pos.File, text); err == nil {
			n.Visit(func(n *node) { n.Pos = pos })
			return n
		}
	}
	if shape.Kind == grammar.List && (shape.Separator != grammar.Spaces || strings.Contains(text, grammar.Commas)) {
		return grammar.Split(text, grammar.Commas, pos)
	}
	return yamltree.String(text, pos)
}

// displace removes the settings that an override makes wrong.
func (l *loader) displace(key string, value *node) {
	switch key {
	case "event_loop.prompt":
		l.w.tree.Get("event_loop").Delete("prompt_file")
	case "event_loop.prompt_file":
		l.w.tree.Get("event_loop").Delete("prompt")
	case "cli.backend":
		cli := l.w.tree.Get("cli")
		was, now := l.backendName(cli.Get("backend").Str()), l.backendName(value.Text)
		if was == now || was == "" || was == autoBackend || now == customBackend {
			return
		}
		// What the files wrote for one CLI would break another.
		for _, own := range []string{"command", "args", "model", "prompt_mode", "prompt_flag"} {
			if n := cli.Get(own); n != nil && n.Pos.Line > 0 {
				cli.Delete(own)
			}
		}
	}
}
