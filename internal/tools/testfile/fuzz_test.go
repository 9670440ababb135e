package testfile

import (
	"slices"
	"strings"
	"testing"
)

// FuzzOutline holds that each line of a file is in one place, so that no edit to it goes unseen.
func FuzzOutline(f *testing.F) {
	f.Add("import a\n@mark(\n 1)\ndef test_a():\n  '''\nb'''\n\nfunc TestB(t T) {\n}\n")
	f.Add("it.each([1])('a', () => {\n`\n`})\n#[test]\nfn b() {\n r#\"\n}\"#\n}\n@Test")
	f.Fuzz(func(t *testing.T, text string) {
		lines := func(text string) []string {
			return slices.Sorted(strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' }))
		}
		for _, name := range []string{"a.go", "a.py", "a.js", "a.rs", "a.sh", "a.php"} {
			outline := OutlineOf(name, text)
			joined := outline.Rest + "\n"
			for _, unit := range outline.Tests {
				joined += unit.Text
			}
			if !slices.Equal(lines(joined), lines(text)) {
				t.Fatalf("%s: got %+v", name, outline)
			}
		}
		if code, tests := SplitRust(text); !slices.Equal(lines(code+"\n"+tests), lines(text)) || strings.Count(code, "\n") != strings.Count(text, "\n") {
			t.Fatalf("got %q and %q", code, tests)
		}
	})
}
