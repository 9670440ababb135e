package hats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/ralph/ralph/internal/lang/yamltree"
)

// A Position is a place in a workflow file. Lines and columns count from 1.
// A value from no file has line 0, and File is "default" or the flag.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Use is set in a part, which may be used in many places.
	Use *Use `json:"use,omitempty"`
}

// A Use is the entry of `hats` that a part was put in place of.
type Use struct {
	Key string   `json:"key"`
	Pos Position `json:"position"`
}

func position(p yamltree.Position) Position {
	pos := Position{File: p.File, Line: p.Line, Column: p.Column}
	if p.Use != nil {
		pos.Use = &Use{p.Use.Key, position(p.Use.Pos)}
	}
	return pos
}

func (p Position) inTree() yamltree.Position {
	pos := yamltree.Position{File: p.File, Line: p.Line, Column: p.Column}
	if p.Use != nil {
		pos.Use = &yamltree.Use{Key: p.Use.Key, Pos: p.Use.Pos.inTree()}
	}
	return pos
}

// usedAt names each use that leads to a place, from the innermost.
func (p Position) usedAt(separator string) (text string) {
	for use := p.Use; use != nil; use = use.Pos.Use {
		text += fmt.Sprintf("%sused as %s at %s", separator, use.Key, use.Pos)
	}
	return text
}

// String returns file:line:column.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// A Severity says how much a Diagnostic matters.
type Severity string

// The severities. Only an error keeps a workflow from running.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// A Diagnostic is a remark about one place in a workflow.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Pos      Position `json:"position"`
	Message  string   `json:"message"`
	// Source is the line of the file at Pos, if there is one.
	Source string `json:"source,omitempty"`
}

// String returns the diagnostic on one line.
func (d Diagnostic) String() string { return d.headline() + d.Pos.usedAt("; ") }

func (d Diagnostic) headline() string {
	text := fmt.Sprintf("%s: %s [%s]", d.Severity, d.Message, d.Rule)
	if d.Pos.File == "" {
		return text
	}
	return d.Pos.String() + ": " + text
}

// Render returns the diagnostic with its source line, a caret under the place
// and, in a part, where that was used. It does not end in a newline.
func (d Diagnostic) Render() string {
	return d.headline() + d.excerpt() + d.Pos.usedAt("\n  ")
}

func (d Diagnostic) excerpt() string {
	if d.Source == "" {
		return ""
	}
	const reach = 100 // characters shown on each side of the caret
	line := []rune(strings.ReplaceAll(d.Source, "\t", " "))
	at := min(max(d.Pos.Column-1, 0), len(line))
	before, after := string(line[max(at-reach, 0):at]), string(line[at:min(at+reach, len(line))])
	number := strconv.Itoa(d.Pos.Line)
	return fmt.Sprintf("\n  %s | %s%s\n  %*s | %*s^", number, before, after, len(number), "", runewidth.StringWidth(before), "")
}

// Diagnostics is a list of remarks, and the error that Load returns.
type Diagnostics []Diagnostic

// Error renders them all.
func (ds Diagnostics) Error() string {
	texts := make([]string, len(ds))
	for i, d := range ds {
		texts[i] = d.Render()
	}
	return strings.Join(texts, "\n")
}

func (ds Diagnostics) hasErrors() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == Error })
}

// sorted puts them in file order, without the repeats that an alias causes.
func (ds Diagnostics) sorted() Diagnostics {
	slices.SortStableFunc(ds, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column,
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.String(), b.String()))
	})
	return slices.CompactFunc(ds, func(a, b Diagnostic) bool { return a.String() == b.String() })
}

func (s sourceLines) diagnose(severity Severity, rule string, pos Position, message string) Diagnostic {
	d := Diagnostic{Severity: severity, Rule: rule, Pos: pos, Message: message}
	if lines := s[pos.File]; pos.Line >= 1 && pos.Line <= len(lines) {
		d.Source = strings.TrimRight(lines[pos.Line-1], "\r")
	}
	return d
}

// Diagnose makes a remark about the workflow, with its source line filled in.
func (w *Workflow) Diagnose(severity Severity, rule string, pos Position, message string) Diagnostic {
	return w.lines.diagnose(severity, rule, pos, message)
}

// Locate finds where a value was written, from the keys that lead to it. An
// item of a list is named by its text:
//
//	w.Locate("hats", "editor", "publishes", "draft.ready")
//
// Where the path leaves what was written, it gives the last key that was.
func (w *Workflow) Locate(path ...string) Position {
	var pos Position
	n := w.tree
	for _, step := range path {
		if i := slices.Index(n.Strings(), step); i >= 0 {
			return position(n.Items[i].Pos)
		}
		e := n.Entry(step)
		if e.Key == nil || isDefault(e.Key) {
			break
		}
		pos, n = position(e.Key.Pos), e.Value
	}
	return pos
}
