// Package hats loads workflows: YAML files layered over one another, checked,
// and with their expressions compiled. It does no I/O, so the same Sources
// always give the same Workflow.
package hats

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/vm"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// Load builds a workflow. Its error is a Diagnostics, with every mistake in
// the sources and the warnings among them.
func Load(sources Sources, options Options) (*Workflow, error) {
	sources.Files = slices.Clone(sources.Files)
	l := &loader{
		options:   options,
		versioned: map[string]bool{},
		programs:  map[string]*vm.Program{},
		w:         &Workflow{Sources: sources, tree: &node{Kind: yamltree.Map}, lines: sourceLines{}},
	}
	if l.layer() {
		l.build(l.w.tree)
	}
	l.found = l.found.sorted()
	if l.found.hasErrors() {
		return nil, l.found
	}
	if !l.w.tree.Get("_suppress_warnings").Bool() {
		l.w.Warnings = l.found
	}
	return l.w, nil
}

// Parse loads a workflow from one file, which may hold every key.
func Parse(name, text string) (*Workflow, error) {
	return Load(Sources{Files: []File{{Role: RoleProject, Name: name, Text: text}}}, Options{})
}

type node = yamltree.Node

type loader struct {
	options Options
	w       *Workflow
	found   Diagnostics
	// versioned tells, by name, the files that follow the rules of version 1.
	versioned map[string]bool
	// names are those by which `tune` knows the workflow.
	names []string
	// tunes holds the `tune` of each file, in the order of their layers.
	tunes  []*node
	params map[string]any
	// mentioned holds the topics that expressions ask about.
	mentioned []*node
	// programs holds the compiled expressions, by source.
	programs map[string]*vm.Program
}

func (l *loader) report(severity Severity, pos yamltree.Position, rule, format string, args ...any) {
	l.found = append(l.found, l.w.Diagnose(severity, rule, position(pos), fmt.Sprintf(format, args...)))
}

func (l *loader) errorf(n *node, rule, format string, args ...any) {
	l.report(Error, n.Pos, rule, format, args...)
}

func (l *loader) warnf(n *node, rule, format string, args ...any) {
	l.report(Warning, n.Pos, rule, format, args...)
}

// build reads the layered tree. It goes on after errors, to find them all, so
// it must bear any value being absent.
func (l *loader) build(root *node) {
	w := l.w
	w.Name, w.Description = root.Get("name").Str(), root.Get("description").Str()
	l.readParams(root.Get("params"))
	l.readSections(root)
	l.readBackends(root)
	for id, n := range root.Get("hats").All() {
		if n.Kind == yamltree.Map {
			w.Hats = append(w.Hats, l.hat(id, n))
		}
	}
	if w.Version == 0 {
		w.Coordinator = l.coordinator()
	}
	w.imply()
	l.checkTriggers()
	l.checkOwner()
	l.checkMentions()
	w.Settings = l.settings()
}

func isDefault(n *node) bool { return n.Pos == grammar.DefaultPos }

func stringMap(n *node) map[string]string {
	return mapValues(n, (*node).Str)
}

// mapValues converts each value of a mapping. It gives nil for an absent one.
func mapValues[T any](n *node, convert func(*node) T) map[string]T {
	if n == nil {
		return nil
	}
	values := map[string]T{}
	for key, value := range n.All() {
		values[key.Text] = convert(value)
	}
	return values
}
