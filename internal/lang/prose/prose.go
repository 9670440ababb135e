// Package prose writes a payload as an agent should read it: as text with nothing
// escaped, and for what ralph's helpers print, each thing once.
package prose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/phrase"
)

// Of returns the text of a JSON value. A mapping's summary is its first line.
func Of(value any) string {
	switch v := condense(value).(type) {
	case nil:
		return ""
	case string:
		return strings.Trim(v, "\r\n")
	case []any:
		return ofList(v)
	case fields:
		return ofFields(v)
	default:
		return fmt.Sprint(v)
	}
}

type fields = map[string]any

func ofList(items []any) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + indent(cmp.Or(Of(item), "none"))
	}
	return strings.Join(lines, "\n")
}

// ofFields puts the fields that fit a line before those that take a block.
func ofFields(f fields) string {
	var lines, blocks []string
	for _, name := range slices.SortedFunc(maps.Keys(f), inReadingOrder) {
		_, isText := f[name].(string)
		switch text := cmp.Or(Of(f[name]), "none"); {
		case name == "summary" && isText && f[name] != "":
			lines = append(lines, text)
		case strings.Contains(text, "\n") || isNested(f[name]):
			blocks = append(blocks, name+":\n  "+indent(text))
		default:
			lines = append(lines, name+": "+text)
		}
	}
	return strings.Join(append(lines, blocks...), "\n")
}

// leading holds the fields that are read first, in that order. The rest go by the alphabet.
var leading = []string{"summary", "id", "key", "name", "title", "problems", "old", "original"}

func inReadingOrder(a, b string) int {
	rank := func(name string) uint { return uint(slices.Index(leading, name)) }
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

func isNested(value any) bool {
	list, _ := value.([]any)
	f, _ := value.(fields)
	return len(list)+len(f) > 0
}

func indent(text string) string {
	return strings.ReplaceAll(phrase.Hang(text, "  "), "\n  \n", "\n\n")
}
