package frontmatter

import (
	"slices"
	"testing"
)

func TestText(t *testing.T) {
	for value, want := range map[string]string{
		"007": "007", `"a: b" # why`: "a: b", "Fix: the `x` bug": "Fix: the `x` bug", "[WIP] a": "[WIP] a", ">\r\n  a\r\n  b": "a b", "null": "",
	} {
		fields, body := Parse("---\r\nbad: {\r\nTitle: " + value + "\r\n---\r\nbody")
		if got := fields.Text("title"); got != want || body != "body" {
			t.Errorf("%q: got %q and body %q, want %q", value, got, body, want)
		}
	}
}

func TestList(t *testing.T) {
	for _, value := range []string{"[a, 'b']", "a, b", "\n- a\n- b", "\n  - id: a\n  - b: why", "\n\t- a\n\t- b", "[a,\n  b]"} {
		fields, _ := Parse("---\nlist: " + value + "\nnext: c\n---\n")
		if got := fields.List("list"); !slices.Equal(got, []string{"a", "b"}) {
			t.Errorf("%q: got %q", value, got)
		}
	}
}

func TestWhatIsFrontMatter(t *testing.T) {
	for text, want := range map[string]string{
		"\n--- \r\n'A b' : 1\r\n...": "1", "---\na b: 1\n  a b: 2\n---\n": "1 a b: 2", "---\n1: x\na b: 1\n----\n---\n": "1 ----",
		"---\na b: 1\n": "", "----\na b: 1\n---\n": "", "x\n---\na b: 1\n---\n": "",
	} {
		if fields, body := Parse(text); fields.Text("a b") != want || want == "" && body != text {
			t.Errorf("%q: got %v and body %q", text, fields, body)
		}
	}
}
