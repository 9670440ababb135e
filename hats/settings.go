package hats

import (
	"fmt"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// settings lists every value outside the topology, and those inside it that
// a flag changed.
func (l *loader) settings() []Setting {
	var all []Setting
	for _, section := range grammar.File.Names() {
		switch section {
		case "version", "name", "description":
		case "params":
			all = append(all, l.paramSettings()...)
		default:
			topology := section == "hats" || section == "events"
			leaves(section, l.w.tree.Get(section), func(key string, n *node) {
				if !topology || n.Pos.Line == 0 && !isDefault(n) {
					all = append(all, Setting{key, render(n.Data()), origin(n.Pos)})
				}
			})
		}
	}
	if args := l.w.Sources.Args; len(args) > 0 {
		all = append(all, Setting{"cli.args (appended)", render(args), "--"})
	}
	return all
}

func (l *loader) paramSettings() []Setting {
	var all []Setting
	for _, p := range l.w.Params {
		pos := l.w.tree.Get("params").Entry(p.Name).Key.Pos
		if _, given := l.w.Sources.Params[p.Name]; given {
			pos = paramFlag
		}
		all = append(all, Setting{"params." + p.Name, render(p.Value), origin(pos)})
	}
	return all
}

// leaves visits the scalars below n, and each list of scalars whole.
func leaves(key string, n *node, visit func(key string, n *node)) {
	switch {
	case n == nil:
	case n.Kind == yamltree.Map:
		for name, value := range n.All() {
			leaves(key+"."+name.Text, value, visit)
		}
	case len(n.Items) > 0 && n.Items[0].Kind == yamltree.Map:
		for i, item := range n.Items {
			leaves(fmt.Sprintf("%s[%d]", key, i), item, visit)
		}
	default:
		visit(key, n)
	}
}

func origin(pos yamltree.Position) string {
	if pos.Line == 0 {
		return pos.File
	}
	return fmt.Sprintf("%s:%d", pos.File, pos.Line)
}
