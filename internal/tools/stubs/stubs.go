// Package stubs finds the marks of unfinished work that a change adds.
package stubs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/text/source"
)

// A Stub is one mark of unfinished work.
type Stub struct {
	File string
	Line int
	// Text is the line, or says what a function lacks.
	Text string
	// Cure includes the way through for code that is finished as it stands.
	Cure string
}

func (s Stub) String() string {
	return fmt.Sprintf("%s:%d is unfinished: %s", s.File, s.Line, plain.Line(s.Text, 120))
}

const (
	cureNote  = "do what the note says and remove it; if it only names a value, put the name in quotes"
	cureRaise = "write the missing code; if none is missing, say in the message that a subclass must override this, or that it is not supported"
	cureEmpty = "write the function; if it is meant to do nothing, give it a docstring for its whole body"
)

var foreign = lazy.Compile(`(^|/)(vendor|node_modules)/|\.(lock|sum|pyi)$|-lock\.(json|yaml)$|(?i)\.(md|mdx|markdown|rst|txt|adoc|csv|tsv)$`)

// Exempt reports a file that is not searched: prose, data, or the code of others.
func Exempt(file string) bool { return foreign().MatchString(file) }

// Added returns the stubs that are new. It counts across files, so that one
// that only moved is not. The caller leaves out tests.
func Added(changes []source.Change) (added []Stub) {
	var before, after []file
	for _, c := range changes {
		if !Exempt(c.File) {
			before, after = append(before, parse(c.File, c.Old)), append(after, parse(c.File, c.New))
		}
	}
	old := map[string]int{}
	for _, s := range find(before, nil) {
		old[s.Text]++
	}
	for _, s := range find(after, overridden(after)) {
		if old[s.Text]--; old[s.Text] < 0 {
			added = append(added, s)
		}
	}
	return added
}

type file struct {
	*source.File
	name      string
	functions []source.Function
}

func parse(name, text string) file {
	f := source.Parse(name, text)
	return file{f, name, f.Functions()}
}

func find(files []file, overridden map[method]bool) (all []Stub) {
	for _, f := range files {
		found := slices.Concat(f.notes(), f.refusals(overridden), f.emptyFunctions(overridden))
		slices.SortStableFunc(found, func(a, b Stub) int { return a.Line - b.Line })
		all = append(all, slices.CompactFunc(found, func(a, b Stub) bool { return a.Line == b.Line })...)
	}
	return all
}

func (f file) stubAt(at, line int, cure string) Stub {
	start, end := f.LineAround(at)
	return Stub{f.name, line, strings.TrimSpace(f.Text[start:end]), cure}
}

var (
	// Within a sentence, two of the four marks are as often a state or a placeholder.
	note = lazy.Compile(`^[^\pL\pN]*(TODO|XXX)($|[^\pL\pN_,/-])|[.,;:#/-]\s+(TODO|XXX)\s*($|\*/)|` +
		`(^|[^\pL\pN_.])((TODO|XXX)(\([^)]+\)|\s*:|\s+-\s)|(FIXME|HACK)($|[^\pL\pN_]))`)
	quotedMark = lazy.Compile("[\"'`“‘](TODO|FIXME|XXX|HACK):?[\"'`”’]")
)

func (f file) notes() (found []Stub) {
	for _, comment := range f.Comments {
		at, number := comment.At, comment.Line
		for line := range strings.Lines(comment.Text) {
			if note().MatchString(quotedMark().ReplaceAllString(strings.TrimSpace(strings.ReplaceAll(line, `"""`, "")), "name")) {
				found = append(found, f.stubAt(at, number, cureNote))
			}
			at, number = at+len(line), number+1
		}
	}
	return found
}

var (
	unwrittenError   = lazy.Compile(`^(raise|throw)\s+(new\s+)?[\w.]*(NotImplemented(Error|Exception)?|UnimplementedError)\b`)
	unwrittenMessage = lazy.Compile("[\"'`]" + `((TODO|FIXME)\b|(?i:todo|stub|implement me|unimplemented|([\w.()]+:? )?(is )?not (yet )?implemented( yet)?)[.!]?` + "[\"'`])")
	deliberate       = lazy.Compile("(?i)[\"'`].*(subclass|overrid|abstract|unsupported|not (be )?supported|not support)")
)

// refusals finds the code that fails in place of doing its work.
func (f file) refusals(overridden map[method]bool) (found []Stub) {
	for i, t := range f.Code {
		if f.refusesAt(i) && !f.inAbstract(i, overridden) {
			found = append(found, f.stubAt(t.At, t.Line, cureRaise))
		}
	}
	return found
}

func (f file) refusesAt(i int) bool {
	t, next := f.Code[i], f.Token(i+1)
	switch {
	case t.Is("todo", "unimplemented"):
		return f.Language == source.Rust && next.Is("!") && f.Token(i+2).Is("(", "[", "{") && !deliberate().MatchString(f.Between(i, f.Closer(i+2)))
	case t.Is("TODO"): // Kotlin's
		return f.Language == source.Braces && next.Is("(") && !f.Token(i-1).Is(".") && !f.Token(f.Closer(i+1)+1).Is(",", ";") // not in an enum
	case t.Is("raise", "throw", "panic", "fatalError"):
		statement := f.Between(i, f.LineEnd(i))
		return (unwrittenError().MatchString(statement) || unwrittenMessage().MatchString(statement)) && !deliberate().MatchString(statement)
	}
	return false
}
