// Package mutate asks two things of the tests of a change: do they reach the
// code that changed, and do they notice when it is wrong? Both are answered by
// editing that code in a copy of the project and running them.
package mutate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/source"
)

// Code is what a change did to a project's code. Comments, layout and moves are no part of it.
type Code struct{ units []*unit }

// A unit is a function that changed, or all that lies outside a file's functions.
type unit struct {
	*source.File
	file string
	// function is nil for the top level.
	function *source.Function
	lines    []line
	// added holds those lines that the base lacks.
	added []line
}

// A line is the code on one line, as a range of the file's tokens.
type line struct{ first, last int }

var (
	// aside matches what is not the product: the code of others, samples, and the settings of tools.
	aside = lazy.Compile(`(^|/)(vendor|node_modules|third_party|dist|benches|migrations|db/migrate)/|^(docs?|examples?|_examples?)/|` +
		`(^|/)(setup\.py|noxfile\.py|conf\.py|build\.rs|schema\.rb|[^/]*\.blade\.php|\.\w+rc\.[cm]?js|[^/]*\.(config|d|min|stories)\.[cm]?[jt]sx?|[^/]*\.pyi)$`)
	generated = lazy.Compile(`(?i)generated\b.*do not edit|@generated\b`)
)

// Read finds the changed code. The caller leaves out the files of tests.
func Read(changes []source.Change) Code {
	var before, after []*unit
	for _, c := range changes {
		if source.LanguageOf(c.File) != source.Other && !aside().MatchString(c.File) {
			before, after = append(before, unitsOf(c.File, c.Old)...), append(after, unitsOf(c.File, c.New)...)
		}
	}
	// Whatever is on both sides cancels out, in whichever file and under whichever name.
	changed, replaced := without(after, before), without(before, after)
	known := map[string]int{}
	for _, u := range replaced {
		for _, l := range u.lines {
			known[u.key(l)]++
		}
	}
	for _, u := range changed {
		for _, l := range u.lines {
			if known[u.key(l)]--; known[u.key(l)] < 0 {
				u.added = append(u.added, l)
			}
		}
	}
	return Code{changed}
}

func unitsOf(file, text string) (units []*unit) {
	f := source.Parse(file, text)
	if len(f.Comments) > 0 && generated().MatchString(text[:min(len(text), 1024)]) {
		return nil
	}
	top, next := &unit{File: f, file: file}, 0
	for _, fn := range f.Functions() {
		top.lines = append(top.lines, linesOf(f, next, fn.First-1)...)
		units = append(units, &unit{File: f, file: file, function: &fn, lines: linesOf(f, fn.First, fn.Last)})
		next = fn.Last + 1
	}
	top.lines = append(top.lines, linesOf(f, next, len(f.Code)-1)...)
	return append(units, top)
}

func linesOf(f *source.File, first, last int) (lines []line) {
	for i := first; i <= last; i++ {
		if i == first || f.StartsLine(i) {
			lines = append(lines, line{first: i})
		}
		lines[len(lines)-1].last = i
	}
	return lines
}

// without takes from units one for each of the others that has the same code,
// and prefers one that also has the same name.
func without(units, others []*unit) []*unit {
	units, others = slices.Clone(units), slices.Clone(others)
	for _, identity := range []func(*unit) string{(*unit).namedCode, (*unit).code} {
		spare := map[string][]*unit{}
		for _, other := range others {
			id := identity(other)
			spare[id] = append(spare[id], other)
		}
		units = slices.DeleteFunc(units, func(u *unit) bool {
			id := identity(u)
			found := len(spare[id]) > 0
			if found {
				spare[id] = spare[id][1:]
			}
			return found
		})
		others = slices.Concat(slices.Collect(maps.Values(spare))...)
	}
	return units
}

func (u *unit) namedCode() string { return u.name() + "\n" + u.code() }

// code is the same for two units that differ only in layout, or in their names.
func (u *unit) code() string {
	var text strings.Builder
	statementEnd := -1
	for _, l := range u.lines {
		if u.Language == source.Python && l.first > statementEnd { // where indentation has a meaning
			statementEnd = u.LineEnd(l.first)
			fmt.Fprintln(&text, u.Column(l.first)-u.Column(u.lines[0].first))
		}
		for _, t := range u.Code[l.first : l.last+1] {
			if !t.Is(u.name(), ",", ";") {
				text.WriteString(t.Text + " ")
			}
		}
	}
	return text.String()
}

func (u *unit) key(l line) string {
	return u.name() + "\n" + strings.Join(strings.Fields(u.Between(l.first, l.last)), "")
}

func (u *unit) name() string {
	if u.function == nil {
		return "the top level"
	}
	return cmp.Or(u.function.Name, "a function")
}

func (u *unit) String() string {
	first := u.lines[0]
	if u.function == nil {
		first = u.added[0]
	}
	return fmt.Sprintf("%s (%s:%d)", u.name(), u.file, u.Code[first.first].Line)
}
