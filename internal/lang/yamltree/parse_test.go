package yamltree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMergeKeys(t *testing.T) {
	n, err := Parse("f", "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\n---\n")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]any{"x": 3, "y": 1, "z": 2}, n.Get("c").Data()); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for _, c := range []struct{ text, want string }{
		{"a: b: c", "f:1: not valid YAML: mapping values"},
		{"a:\n  b: 1\n  c: 2\n d: 3\ne: 4\n", "f:4: not valid YAML: did not find expected key"},
		{"a:\n\tb: 1\n", "f:2: not valid YAML: found character that cannot start any token; indent with spaces"},
		{"a: 1\nb: 'x\nc: 2\n", "f:2: not valid YAML: found unexpected end of stream; close the quote"},
		{"a: 1\nb: [x, y\nc: 2\n", "f:2: not valid YAML: did not find expected ','"},
		{"a: 1\nb: *gone\nc: 2\n", "f:2: not valid YAML: unknown anchor"},
		{"a: 1\nb: 2\na: 3\n", `f:3: key "a" is already set on line 1`},
		{"a: 1\n---\nb: 2\n", "f:3: a second YAML document"},
		{"```yaml\na: 1\n```\n", "f:1: not valid YAML: this is a Markdown fence"},
		{"a:\n  b:\u00a01\n  c: 2\n", "f:2: not valid YAML: this line has a no-break space"},
		{"a: 1\n<<<<<<< HEAD\nb: 2\n=======\n", "f:2: not valid YAML: a merge conflict begins here"},
		{"a: 1\nb\x00:\x00 \x002\x00\n\x00", "f:2: not valid YAML: this line has NUL bytes"},
		{"a: {<<: 1}", "<< takes a mapping"},
		{"a: {{b}}", "a key must be plain text"},
		{"a: &a [*a]", "limit of 100 levels"},
		{strings.Repeat("[", 200) + strings.Repeat("]", 200), "limit of 100 levels"},
		{bomb, "limit of 200000 values"},
		{"a: &a " + strings.Repeat("x", 1<<17) + "\nb: [" + strings.Repeat("*a,", 200) + "]", "or 16 MiB"},
		{strings.Repeat("#", MaxBytes+1), "limit of 4 MiB"},
	} {
		if _, err := Parse("f", c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.text, err, c.want)
		}
	}
}
