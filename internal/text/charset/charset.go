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

// Splice returns raw with only the bytes of Decode(raw)[start:end] replaced.
func Splice(raw []byte, start, end int, with string) []byte {
	old := Verbatim(raw)
	offset := func(at int) int { return consumed(runes.ReplaceIllFormed(), []byte(old), at) }
	return Rewrite(raw, old[:offset(start)]+with+old[offset(end):])
}

// Rewrite returns text in the encoding of raw. What comes before its first
// difference from Verbatim(raw), and after its last, keeps its bytes.
func Rewrite(raw []byte, text string) []byte {
	old := Verbatim(raw)
	head, tail := commonEnds(old, text)
	offset := func(at int) int { return consumed(decoder(), raw, at) }
	before, changed, after := raw[:offset(head)], []byte(text[head:len(text)-tail]), raw[offset(len(old)-tail):]
	if wide := utf16ByMark[string(raw[:offset(0)])]; wide != nil && len(changed) > 0 {
		changed, _ = wide.NewEncoder().Bytes(changed)
		// A file that ends in half a character would put what follows out of step.
		changed = append(make([]byte, len(before)%2), changed...)
	}
	return slices.Concat(before, changed, after)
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
