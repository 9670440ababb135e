// Package charset is where bytes become text, and edited text becomes bytes
// again. A byte order mark decides the encoding; without one it is UTF-8.
// Nothing is guessed, so one stray byte cannot change how the rest is read.
package charset

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode returns valid UTF-8, with U+FFFD for each stray byte.
func Decode(raw []byte) string { return runes.ReplaceIllFormed().String(Verbatim(raw)) }

// Verbatim is Decode with the stray bytes left in, for text that is to be
// compared, or edited and given to Rewrite.
func Verbatim(raw []byte) string {
	text, _, _ := transform.Bytes(decoder(), raw) // It has no error for any input.
	return string(text)
}

// An Edit replaces Decode(raw)[Start:End] with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Splice returns raw with only the bytes of the edits replaced. They must be in order, and not overlap.
func Splice(raw []byte, edits ...Edit) []byte {
	mark := markOf(raw)
	var reader transform.Transformer = runes.ReplaceIllFormed()
	if wide := utf16ByMark[mark]; wide != nil {
		reader = wide.NewDecoder()
	}
	edited, rest, at := []byte(mark), raw[len(mark):], 0
	for _, e := range edits {
		kept := consumed(reader, rest, e.Start-at)
		edited = appendText(append(edited, rest[:kept]...), mark, e.Text)
		rest, at = rest[kept+consumed(reader, rest[kept:], e.End-e.Start):], e.End
	}
	return append(edited, rest...)
}

// Rewrite returns text in the encoding of raw. What comes before its first
// difference from Verbatim(raw), and after its last, keeps its bytes.
func Rewrite(raw []byte, text string) []byte {
	old := Verbatim(raw)
	head, tail := commonEnds(old, text)
	before, after := raw[:consumed(decoder(), raw, head)], raw[consumed(decoder(), raw, len(old)-tail):]
	return append(appendText(slices.Clone(before), markOf(raw), text[head:len(text)-tail]), after...)
}

func markOf(raw []byte) string { return string(raw[:consumed(decoder(), raw, 0)]) }

// appendText adds text in the encoding that a mark stands for.
func appendText(raw []byte, mark, text string) []byte {
	if wide := utf16ByMark[mark]; wide != nil && text != "" {
		text, _ = wide.NewEncoder().String(text)
		// A file that ends in half a character would put what follows out of step.
		raw = append(raw, make([]byte, len(raw)%2)...)
	}
	return append(raw, text...)
}

var utf16ByMark = map[string]encoding.Encoding{
	"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// consumed returns how much of its input t takes to give size bytes.
func consumed(t transform.Transformer, input []byte, size int) int {
	_, n, _ := t.Transform(make([]byte, size), input, true)
	return n
}

// commonEnds measures the whole characters that two texts begin and end with.
func commonEnds(a, b string) (head, tail int) {
	most := min(len(a), len(b))
	for head < most && a[head] == b[head] {
		head++
	}
	for head > 0 && head < len(a) && !utf8.RuneStart(a[head]) {
		head--
	}
	for head+tail < most && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(a[len(a)-tail]) {
		tail--
	}
	return head, tail
}
