package hats

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

// ParamValues returns the parameters as Env.Params holds them.
func (w *Workflow) ParamValues() map[string]any {
	values := make(map[string]any, len(w.Params))
	for _, p := range w.Params {
		values[p.Name] = p.Value
	}
	return values
}

var paramFlag = yamltree.Position{File: "--param"}

func (l *loader) readParams(section *node) {
	for name, n := range section.All() {
		p := Param{Name: name.Text, Description: n.Get("description").Str(), Default: n.Get("default").Data()}
		p.Value, p.Choices = l.paramValue(name, p), n.Get("choices").Strings()
		l.checkChoices(p)
		l.w.Params = append(l.w.Params, p)
	}
	for _, name := range slices.Sorted(maps.Keys(l.w.Sources.Params)) {
		if section.Get(name) == nil {
			l.report(Error, paramFlag, "param", "unknown parameter %q; %s", name, phrase.Hint(name, section.Keys()))
		}
	}
	l.params = l.w.ParamValues()
}

func (l *loader) checkChoices(p Param) {
	for _, word := range wordsOf(p.Value) {
		if len(p.Choices) > 0 && !slices.Contains(p.Choices, word) {
			l.report(Error, paramFlag, "param", "%s cannot be %q; %s", p.Name, word, phrase.Hint(word, p.Choices))
		}
	}
}

// readParamBackends waits until the file's own backends are known.
func (l *loader) readParamBackends(section *node) {
	for i, p := range l.w.Params {
		if section.Get(p.Name, "names") == nil {
			continue
		}
		for _, word := range wordsOf(p.Value) {
			l.w.Params[i].Backends = append(l.w.Params[i].Backends, l.knownBackend(yamltree.String(word, paramFlag), word))
		}
	}
}

// wordsOf gives a value, or each element of a list, as text. Empty text is no word.
func wordsOf(value any) (words []string) {
	if list, ok := value.([]any); ok {
		for _, element := range list {
			words = append(words, wordsOf(element)...)
		}
	} else if value != "" {
		words = append(words, fmt.Sprint(value))
	}
	return words
}

func (l *loader) paramValue(name *node, p Param) any {
	text, given := l.w.Sources.Params[p.Name]
	switch {
	case given:
		shape := paramShape(p.Default)
		value := overrideValue(text, shape, paramFlag)
		l.conform(value, shape, p.Name)
		if value.Kind != yamltree.Null {
			return value.Data()
		}
	case p.Default == nil && !l.options.AllowUnsetParams:
		l.errorf(name, "param", "parameter %q has no default; give it with --param %s=VALUE", p.Name, p.Name)
	}
	if p.Default == nil {
		return ""
	}
	return p.Default
}

// paramShape gives a parameter the type of its default.
func paramShape(example any) *grammar.Shape {
	switch example := example.(type) {
	case bool:
		return &grammar.Shape{Kind: grammar.Bool}
	case int:
		return &grammar.Shape{Kind: grammar.Int, Signed: true}
	case float64:
		return &grammar.Shape{Kind: grammar.Number, Signed: true}
	case map[string]any:
		return &grammar.Shape{Kind: grammar.Map, Elem: &grammar.Shape{Name: "key"}}
	case []any:
		if len(example) == 0 {
			return &grammar.Shape{Kind: grammar.List, Elem: &grammar.Shape{}}
		}
		return &grammar.Shape{Kind: grammar.List, Elem: paramShape(example[0])}
	}
	return &grammar.Shape{Kind: grammar.Prose}
}
