package mcp

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/jsonline"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/plain"
)

// pageSize is the most JSON in a reply, but for the fields below. It is about 6,000 tokens.
const pageSize = 20_000

// The argument and the fields that every tool has.
const (
	cursorName     = "cursor"
	nextCursorName = "next_cursor"
	unfinishedName = "unfinished"
	abridgedName   = "abridged"
)

// A page is some of a reply's fields. A list or a text may go on over several.
type page map[string]any

// A pager fills one page after another.
type pager struct {
	pages []page
	room  int
}

// paginate takes the short fields first, so that the first page has those that sum a reply up.
func paginate(reply any) ([]page, error) {
	whole, err := jsonline.Marshal(reply)
	if err != nil {
		return nil, err
	}
	fields := gjson.ParseBytes(whole).Map()
	var p pager
	p.turn()
	for _, name := range slices.SortedFunc(maps.Keys(fields), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(fields[a].Raw), len(fields[b].Raw)), cmp.Compare(a, b))
	}) {
		p.add(name, fields[name])
	}
	return p.pages, nil
}

func (p *pager) turn() { p.pages, p.room = append(p.pages, page{}), pageSize }

// take returns a page that has room for some JSON under a name.
func (p *pager) take(name string, size int) page {
	if size > p.left(name) {
		p.turn()
	}
	last := p.pages[len(p.pages)-1]
	if p.room -= size + len(","); last[name] == nil {
		p.room -= keySize(name)
	}
	return last
}

func (p *pager) left(name string) int { return p.room - keySize(name) - len(",") }

func keySize(name string) int { return len(name) + len(`"":[]`) }

func (p *pager) add(name string, value gjson.Result) {
	switch tooLong := len(value.Raw) > p.left(name); {
	case tooLong && value.Type == gjson.String && value.Str != "":
		p.addText(name, value.Str)
	case tooLong && value.IsArray() && value.Raw != "[]":
		for _, item := range value.Array() {
			on, raw := p.place(name, item)
			list, _ := on[name].([]json.RawMessage)
			on[name] = append(list, raw)
		}
	default:
		on, raw := p.place(name, value)
		on[name] = raw
	}
}

// place finds the page for a value that is not to be split, and abridges one that no page would hold.
func (p *pager) place(name string, value gjson.Result) (page, json.RawMessage) {
	raw, limit := json.RawMessage(value.Raw), pageSize-keySize(name)-len(",")
	for most := limit / 2; len(raw) > limit; most /= 2 {
		raw = must(jsonline.Marshal(abridge(value.Value(), most)))
	}
	on := p.take(name, len(raw))
	if len(raw) < len(value.Raw) {
		on[abridgedName] = true
	}
	return on, raw
}

func (p *pager) addText(name, text string) {
	const leastPiece = 100
	for text != "" {
		if p.left(name) < leastPiece {
			p.turn()
		}
		piece := head(text, p.left(name))
		raw := must(jsonline.Marshal(piece))
		// Escapes make it longer.
		for len(raw) > p.left(name) {
			piece = head(piece, len(piece)*p.left(name)/len(raw))
			raw = must(jsonline.Marshal(piece))
		}
		p.take(name, len(raw))[name] = json.RawMessage(raw)
		if text = text[len(piece):]; text != "" {
			p.turn()
		}
	}
}

// abridge keeps at most that many bytes of each text, and members of each list and object.
func abridge(value any, most int) any {
	switch value := value.(type) {
	case string:
		return plain.Clip(value, most)
	case []any:
		list := []any{}
		for _, item := range lists.First(value, most) {
			list = append(list, abridge(item, most))
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for _, name := range lists.First(slices.Sorted(maps.Keys(value)), most) {
			object[name] = abridge(value[name], most)
		}
		return object
	}
	return value
}

// head returns at most that many bytes, in whole characters.
func head(text string, most int) string {
	for most > 0 && most < len(text) && !utf8.RuneStart(text[most]) {
		most--
	}
	return text[:min(most, len(text))]
}
