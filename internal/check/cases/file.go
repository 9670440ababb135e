package cases

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// A File is a file of cases.
type File struct {
	Name string

	root   *node
	lines  []string
	faults hats.Diagnostics
}

// Parse reads a file of cases. Its error, a hats.Diagnostics, is for text that
// is not YAML; Cases reports every other mistake.
func Parse(name, text string) (*File, error) {
	f := &File{Name: name, lines: strings.Split(text, "\n")}
	r := &reader{file: f}
	root, err := yamltree.Parse(name, text)
	if fault, ok := errors.AsType[*yamltree.Error](err); ok {
		r.errorf(&node{Pos: fault.Pos}, "syntax", "%s", fault.Message)
		return nil, r.err()
	}
	r.conform(root, fileShape, "")
	f.root, f.faults = root, r.found
	return f, nil
}

// Cases reads the cases against a workflow, and names every hat, topic and key
// in them that it does not have. Its error is a hats.Diagnostics.
func (f *File) Cases(w *hats.Workflow) ([]*Case, error) {
	r := &reader{file: f, found: slices.Clone(f.faults), w: w, topics: topicsOf(w), loaded: map[string]*hats.Workflow{}}
	var all []*Case
	for i, n := range f.root.Get("cases").List() {
		all = append(all, r.readCase(n, f.root.Get("defaults"), i+1))
	}
	return all, r.err()
}

func (f *File) diagnose(at *node, rule, message string) hats.Diagnostic {
	d := hats.Diagnostic{Severity: hats.Error, Rule: rule, Pos: hats.Position{File: at.Pos.File, Line: at.Pos.Line, Column: at.Pos.Column}, Message: message}
	if line := at.Pos.Line; line >= 1 && line <= len(f.lines) {
		d.Source = strings.TrimRight(f.lines[line-1], "\r")
	}
	return d
}

// A reader goes on after a mistake, to find them all.
type reader struct {
	file  *File
	found hats.Diagnostics

	w      *hats.Workflow
	topics []string
	// loaded holds the workflow under each set of params and overrides.
	loaded map[string]*hats.Workflow
	// payloads are those of the case being read, for topics given without one.
	payloads map[string]eventloop.Payload
}

func (r *reader) errorf(at *node, rule, format string, args ...any) {
	if d := r.file.diagnose(at, rule, fmt.Sprintf(format, args...)); !slices.Contains(r.found, d) {
		r.found = append(r.found, d)
	}
}

func (r *reader) conform(n *node, s *shape, path string) {
	for _, fault := range s.Conform(n, path, true) {
		r.errorf(&node{Pos: fault.Pos}, fault.Rule, "%s", fault.Message)
	}
}

func (r *reader) err() error {
	if len(r.found) == 0 {
		return nil
	}
	slices.SortStableFunc(r.found, func(a, b hats.Diagnostic) int { return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column) })
	return r.found
}
