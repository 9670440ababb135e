package requirements

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

var (
	camelCase = lazy.Compile(`(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})`)
	atom      = lazy.Compile(`\pL+|\d+(?:[._]\d+)*`)
	padding   = lazy.Compile(`\b0+(\d)`)
	ending    = lazy.Compile(`^(\pL{3,}?)(?:ations?|ions?|ates?|ated|ings?|ie[sd]|ed|es|[esy])?$`)
)

// atoms cuts a text into words and numbers, so that FR-001, TestFR001 and test_fr_1 agree.
func atoms(text string, except ...string) []string {
	all := atom().FindAllString(strings.ToLower(camelCase().ReplaceAllString(norm.NFC.String(text), "$1$3 $2$4")), -1)
	for i, a := range all {
		all[i] = padding().ReplaceAllString(strings.ReplaceAll(a, "_", "."), "$1")
	}
	return slices.DeleteFunc(all, func(a string) bool { return slices.Contains(except, a) })
}

func isNumber(atom string) bool { return '0' <= atom[0] && atom[0] <= '9' }

const filler = `a an and are as at be by can do does for from given has have if in into is it its must of on or shall should
	system test tests that the their then this to when will with works`

// stems returns the words that carry meaning, without their endings.
func stems(text string) []string {
	words := slices.DeleteFunc(atoms(text, strings.Fields(filler)...), isNumber)
	for i, word := range words {
		words[i] = ending().ReplaceAllString(word, "$1")
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// A vocabulary holds the stems of each requirement.
type vocabulary [][]string

func vocabularyOf(requirements []Requirement) (v vocabulary) {
	for _, r := range requirements {
		v = append(v, stems(r.Text))
	}
	return v
}

// nearest finds the requirement that has most of a name's words: two at least,
// more than half of them, and more than any other has.
func (v vocabulary) nearest(name string) (index int, found bool) {
	words, most := stems(name), 0
	for i, known := range v {
		shared := len(lists.Filter(words, func(word string) bool { return slices.Contains(known, word) }))
		if shared >= most {
			index, found, most = i, shared > most, shared
		}
	}
	return index, found && most >= 2 && 2*most > len(words)
}
