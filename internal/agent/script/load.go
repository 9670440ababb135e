package script

import (
	"errors"
	"fmt"
	"iter"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/sys/files"
)

const maxSize = 4 << 20

// Load reads a script, and reports every mistake in it with its position.
func Load(path string) (*Script, error) {
	text, err := files.Read(path, maxSize)
	if err != nil {
		return nil, fmt.Errorf("reading the script: %w", err)
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, yamltree.SyntaxError(path, text, err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s: a script maps each hat to a list of turns, as in `writer: [{emit: draft.ready}]`", path)
	}
	l := loader{path: path}
	script := &Script{path: path, hats: map[string][]scene{}}
	for hat, entries := range pairs(document.Content[0]) {
		if _, seen := script.hats[hat.Value]; seen {
			l.fault(hat, "hat %q is here twice: put its turns in one list", hat.Value)
		}
		script.hats[hat.Value] = l.scenes(entries)
	}
	return script, errors.Join(l.faults...)
}

type loader struct {
	path   string
	faults []error
}

func (l *loader) fault(at *yaml.Node, format string, args ...any) {
	l.faults = append(l.faults, fmt.Errorf("%s:%d:%d: %s", l.path, at.Line, at.Column, fmt.Sprintf(format, args...)))
}

// scenes reads a hat's entries: its cases in order, then its plain turns as one scene.
func (l *loader) scenes(entries *yaml.Node) []scene {
	var cases []scene
	var plain scene
	for _, entry := range list(entries) {
		if s := l.scene(entry); s.item != nil || s.prompt != "" {
			cases = append(cases, s)
		} else {
			plain.turns = append(plain.turns, s.turns...)
		}
	}
	if len(plain.turns) == 0 {
		return cases
	}
	return append(cases, plain)
}

func (l *loader) scene(entry *yaml.Node) (s scene) {
	if entry.Kind != yaml.MappingNode {
		return scene{turns: []turn{l.turn(entry)}}
	}
	var inline turn
	for key, value := range pairs(entry) {
		switch key.Value {
		case "item":
			s.item = new(l.text(value))
		case "prompt":
			s.prompt = l.text(value)
		case "turns":
			for _, node := range list(value) {
				s.turns = append(s.turns, l.turn(node))
			}
		default:
			inline = append(inline, l.steps(key, value)...)
		}
	}
	if len(s.turns) == 0 {
		s.turns = []turn{inline}
	} else if len(inline) > 0 {
		l.fault(entry, "steps cannot stand beside `turns`: move them into one of the turns")
	}
	return s
}

// turn reads a mapping of steps, or a list of them when a step comes twice.
func (l *loader) turn(node *yaml.Node) (t turn) {
	for _, part := range list(node) {
		if part.Kind != yaml.MappingNode {
			l.fault(part, "a turn is a mapping of steps, as in `emit: draft.ready`; `{}` does nothing")
			continue
		}
		for key, value := range pairs(part) {
			t = append(t, l.steps(key, value)...)
		}
	}
	return t
}

func (l *loader) text(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		l.fault(node, "expected text: put it in quotes if it holds `: ` or starts with a bracket")
	}
	return node.Value
}

// list returns a sequence's elements, or any other node alone.
func list(node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	elements := make([]*yaml.Node, len(node.Content))
	for i, element := range node.Content {
		elements[i] = resolved(element)
	}
	return elements
}

func pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], resolved(mapping.Content[i+1])) {
				return
			}
		}
	}
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
