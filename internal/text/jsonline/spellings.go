package jsonline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

// Spellings returns a text as it is, as JSON may have it, and as JSON within JSON may.
func Spellings(text string) []string {
	safe, _ := json.Marshal(text)
	forHTML := string(safe[1 : len(safe)-1])
	all := []string{text, Escape(text), forHTML, Escape(Escape(text)), Escape(forHTML)}
	slices.Sort(all)
	return slices.Compact(all)
}

// A Replacer replaces texts in all their [Spellings], the longest first.
type Replacer []Replacement

// A Replacement is one spelling, and what takes its place.
type Replacement struct{ Old, New []byte }

// Add leaves a spelling that is there already as it is.
func (r *Replacer) Add(text, with string) {
	for _, spelling := range Spellings(text) {
		add := Replacement{[]byte(spelling), []byte(with)}
		if at, known := slices.BinarySearchFunc(*r, add, longestFirst); !known {
			*r = slices.Insert(*r, at, add)
		}
	}
}

func longestFirst(a, b Replacement) int {
	return cmp.Or(len(b.Old)-len(a.Old), bytes.Compare(a.Old, b.Old))
}

// Replace leaves each match that spare accepts. With no match it returns the text itself.
func (r Replacer) Replace(text []byte, spare func(before, match, after []byte) bool) []byte {
	for _, each := range r {
		if bytes.Contains(text, each.Old) {
			text = each.replace(text, spare)
		}
	}
	return text
}

func (r Replacement) replace(text []byte, spare func(before, match, after []byte) bool) (out []byte) {
	for {
		before, after, found := bytes.Cut(text, r.Old)
		out = append(out, before...)
		switch {
		case !found:
			return out
		case spare(out, r.Old, after):
			out = append(out, r.Old...)
		default:
			out = append(out, r.New...)
		}
		text = after
	}
}
