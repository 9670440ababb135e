package source

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFunctions(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"a.go", "package a\ntype F func() int\nfunc (t T) M() (a, b int) { g(func() {}) }\nvar v = func() struct{} { x }\nfunc asm()", "M int int: g ( func ( ) { } ) | struct{}: x"},
		{"a.py", "class A:\n  @p\n  def f(s, a={1: 2}):\n    'Doc.'\n    x = '''\n'''\n    def g(): y\n  z = 1\nasync def h(): w", "f: x = '''\n''' def g ( ) : y | h: w"},
		{"a.js", "if (a) { function f() { x } }\nclass A extends m(B) { get g() { y } }\nconst h = async (a) => a\n  + 1\nuse(q => { z }, q => 1)", "f: x | g: y | h: a + 1 | : z"},
		{"a.js", "exports.f = function () { a / b / c }\nconst g = s => /[/}]/.test(`${{}}}`);", "f: a / b / c | g: /[/}]/ . test ( `${{}}}` )"},
		{"a.ts", "type F = () => { a: 1 }\ninterface I { f(): void; g: () => {} }\nfunction f<T>(cb: () => {}): Promise<{ a: T }> { x }", "f: x"},
		{"a.ts", "abstract class A {\n  abstract f(): void\n  cb: () => void\n  g(): { a: 1 } { x }\n}\nconst h = <T>(a: T): T => a", "g: x | h: a"},
		{"a.sh", "f() { a $#; } # }\nfunction g {\n case b in c) d ;; esac\n}", "f: a $ # ; | g: case b in c ) d ; ; esac"},
		{"a.rs", "trait T { fn f(); }\nfn g<'a>(c: [u8; 2]) -> u8 where T: U { '}' /* /* } */ } */ }\n#[test]\nfn t() { x }", "g u8: '}'"},
	} {
		f := Parse(c.file, c.text)
		var got []string
		for _, fn := range f.Functions() {
			words := []string{strings.TrimSpace(fn.Name+" "+strings.Join(fn.Results, " ")) + ":"}
			for _, token := range f.Body(fn) {
				words = append(words, token.Text)
			}
			got = append(got, strings.Join(words, " "))
		}
		if got := strings.Join(got, " | "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestAnyTextIsReadWithItsPlacesRight(t *testing.T) {
	pieces := strings.Split("def |fn |func |class |type |async |package a;|f|(|)|{|}|[|]|<|>|:|;|=|=>|->|@|#|#[test]|/|/*|*/|\"|'|`|${|r#\"|\\|\n|  |é|\xff", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		for _, name := range []string{"a", "a.go", "a.py", "a.js", "a.ts", "a.rs", "a.sh", "a.c"} {
			f := Parse(name, text)
			for _, token := range slices.Concat(f.Code, f.Comments) {
				if text[token.At:token.End()] != token.Text || token.Line != 1+strings.Count(text[:token.At], "\n") {
					t.Fatalf("%s: %+v is misplaced", name, token)
				}
			}
			for _, fn := range f.Functions() {
				if fn.First > fn.Open || len(f.Body(fn)) > fn.Last-fn.Open {
					t.Fatalf("%s: %+v is out of order", name, fn)
				}
			}
		}
	})
}
