package source

import (
	"slices"
	"strings"
	"testing"
)

// FuzzParse holds that only space lies between tokens, and that functions follow one another.
func FuzzParse(f *testing.F) {
	f.Add("package a\nfunc (t T[U]) f() (int, error) { return `a` /* b */ }")
	f.Add("class A:\n  @b\n  async def f(a):\n    '''c'''\n    return r'\\''\n")
	f.Add("const f = <T>(a): T => `${{a}}`; class B { g() { /[/]/.test(a) } }")
	f.Add("#[inline] pub fn f<'a>() -> u8 { r#\"a\"# /* /* b */ */ }\ng() { echo ${#a}; }")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a", "a.go", "a.py", "a.js", "a.ts", "a.rs", "a.sh", "a.c"} {
			file, at := Parse(name, text), 0
			tokens := slices.Concat(file.Code, file.Comments)
			slices.SortFunc(tokens, func(a, b Token) int { return a.At - b.At })
			for _, token := range tokens {
				// The tests of a Rust file are left out.
				if token.At < at || token.At != skipSpace(text, at) && name != "a.rs" || !strings.HasPrefix(text[token.At:], token.Text) {
					t.Fatalf("%s: %+v does not follow %q", name, token, text[:at])
				}
				at = token.End()
			}
			last := -1
			for _, fn := range file.Functions() {
				if fn.Open <= last || fn.First > fn.Open || len(file.Body(fn)) > fn.Last-fn.Open {
					t.Fatalf("%s: %+v is out of order", name, fn)
				}
				last = fn.Last
			}
		}
	})
}
