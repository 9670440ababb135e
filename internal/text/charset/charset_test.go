package charset

import (
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestDecode(t *testing.T) {
	for raw, want := range map[string]string{
		"":                         "",
		"é\r\n":                    "é\r\n",
		"\xef\xbb\xbfé":            "é",
		"\xff\xfe\xe9\x00\n\x00":   "é\n",
		"\xfe\xff\x00\xe9\x00\n":   "é\n",
		"café \x92 日本":             "café \uFFFD 日本",
		"\xef\xbb\xbfcafé \x92 日本": "café \uFFFD 日本",
		"café \xe6\x97":            "café \uFFFD\uFFFD",
		"\xff\xfe\xe9\x00\n":       "é\uFFFD",
	} {
		if got := Decode([]byte(raw)); got != want {
			t.Errorf("%q gave %q, want %q", raw, got, want)
		}
	}
}

// A piece is the bytes of one character, or of one fault, and how they read.
type piece struct{ raw, text string }

var (
	narrow = []piece{{"a", "a"}, {"é", "é"}, {"è", "è"}, {"©", "©"}, {"😀", "😀"}, {"\uFFFD", "\uFFFD"}, {"\xe9", "\uFFFD"}}
	little = []piece{{"a\x00", "a"}, {"\xe9\x00", "é"}, {"\xe8\x00", "è"}, {"\xa9\x00", "©"}, {"\x3d\xd8\x00\xde", "😀"}, {"\x3d\xd8", "\uFFFD"}}
	big    = []piece{{"\x00a", "a"}, {"\x00\xe9", "é"}, {"\x00\xe8", "è"}, {"\x00\xa9", "©"}, {"\xd8\x3d\xde\x00", "😀"}, {"\xd8\x3d", "\uFFFD"}}
)

func TestSpliceLeavesEveryOtherByte(t *testing.T) {
	for mark, pieces := range map[string][]piece{"": narrow, "\ufeff": narrow, "\xff\xfe": little, "\xfe\xff": big} {
		rapid.Check(t, func(t *rapid.T) {
			draw := func(label string, from []piece) (all piece) {
				for _, p := range rapid.SliceOfN(rapid.SampledFrom(from), 0, 5).Draw(t, label) {
					all = piece{all.raw + p.raw, all.text + p.text}
				}
				return all
			}
			sound := pieces[:5]
			whole, want := piece{raw: mark}, mark
			var edits []Edit
			for range rapid.IntRange(1, 3).Draw(t, "edits") {
				head, old, fresh, tail := draw("head", pieces), draw("old", sound), draw("fresh", sound), draw("tail", pieces)
				start := len(whole.text + head.text)
				edits = append(edits, Edit{start, start + len(old.text), fresh.text})
				whole = piece{whole.raw + head.raw + old.raw + tail.raw, whole.text + head.text + old.text + tail.text}
				want += head.raw + fresh.raw + tail.raw
			}
			if got := Splice([]byte(whole.raw), edits...); string(got) != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		})
	}
}

func FuzzRewriteAddsToAnyFile(f *testing.F) {
	for _, raw := range []string{"", "\xff\xfe", "caf\xe9", "\ufeff\x92", "\xff\xfea\x00\n", "\xfe\xff\xdc\x00\xdc\x00\x00a"} {
		f.Add([]byte(raw))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		const added = "\n日本"
		old := Verbatim(raw)
		if same := Rewrite(raw, old); string(same) != string(raw) || !utf8.ValidString(Decode(raw)) {
			t.Errorf("read as %q, and saved as %q", Decode(raw), same)
		}
		longer := Rewrite(raw, old+added)
		if text := Decode(longer); string(longer[:len(raw)]) != string(raw) || text[len(text)-len(added):] != added {
			t.Errorf("saved as %q, which reads %q", longer, text)
		}
	})
}
