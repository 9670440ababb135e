package stubs

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/text/source"
)

func TestUnfinishedWorkIsFoundOnItsLine(t *testing.T) {
	for _, c := range []struct {
		file, text string
		line       int
	}{
		{"a.py", "x = 1\ny = 2  # TODO", 2},
		{"a.py", "\uFEFFx = 'é'\r\n# TODO handle None\r\n", 2},
		{"a.py", "x = '#'  # good enough. TODO: the rest", 1},
		{"a.py", "def f():\n    \"\"\"Parses.\n\n    TODO: errors\n    \"\"\"\n    return 1", 4},
		{"a.py", "def f():\n    \"\"\"TODO\"\"\"", 2},
		{"a.py", "def f():\n    raise NotImplementedError", 2},
		{"a.py", "def f(x):\n    if x:\n        raise NotImplementedError('later')\n    return 1", 3},
		{"a.py", "def f():\n    raise RuntimeError('not implemented yet')", 2},
		{"a.py", "class A:\n    async def f(self,\n  x=(1, 2)) -> dict[str, int]:\n        '''Doc.'''\n        pass", 5},
		{"a.py", "@app.route('/abstract')\ndef f(): ...", 2},
		{"a.py", "class P(Protocol):\n    def f(self): ...\ndef g(): pass", 3},
		{"a.py", "class A(ABC):\n    @abstractmethod\n    def f(self): ...\nclass B(A):\n    def f(self): pass", 5},
		{"a.go", "package a\nvar s = \"//\" // FIXME(me)", 2},
		{"a.go", "package a\n/*\n * a HACK for now\n */", 3},
		{"a.go", "package a\nfunc f() { panic(\"TODO\") }", 2},
		{"a.go", "package a\nfunc f() { panic(\"unimplemented\") }", 2},
		{"a.js", "const r = /\"/; // TODO \"", 1},
		{"a.ts", "function f(): number {\n  throw new Error('Not implemented');\n}", 2},
		{"a.ts", "class A { f() { throw new Error(\"Method not implemented.\") } }", 1},
		{"a.tsx", "const a = <p>It's\n{/* TODO */}</p>", 2},
		{"a.rs", "fn f<'a>(x: &'a str) { todo!() }", 1},
		{"a.rs", "#[cfg(test)]\nuse a::b;\nfn f() { unimplemented!(\"later\") }", 3},
		{"A.kt", "fun f(): Int = TODO(\"later\")", 1},
		{"A.cs", "int F() { throw new NotImplementedException(); }", 1},
		{"a.rb", "def f\n  raise NotImplementedError\nend", 2},
		{"a.sh", "echo \"#\" # XXX", 1},
		{"a.sql", "select 1; -- TODO index", 1},
		{"a.html", "<p>It's here</p>\n<!-- TODO -->", 2},
	} {
		found := Added([]source.Change{{File: c.file, New: c.text}})
		if len(found) != 1 || found[0].Line != c.line || found[0].Cure == "" {
			t.Errorf("%s\n%s\ngot %v, want one stub on line %d", c.file, c.text, found, c.line)
		}
	}
}

func TestWhatOnlyLooksUnfinished(t *testing.T) {
	for _, c := range []struct{ file, text string }{
		{"a.py", `STATES = ("TODO", "DONE")`},
		{"a.py", "STATES = (\n    \"TODO\"\n)\nHELP = '''\n# TODO: write\ndef f(): pass\n'''"},
		{"a.py", "class State(Enum):\n    TODO = 1\nfirst = State.TODO"},
		{"a.py", "def first():\n    return 'TODO'"},
		{"a.py", "# Moves a card from TODO to DONE.\n# \"TODO\" is the first state.\n# TODO, DOING or DONE\n# like 555-XXX-1234"},
		{"a.py", "raise ValueError('a card must be in TODO')"},
		{"a.py", "class Empty(Exception):\n    pass\nclass Odd(NotImplementedError):\n    def __init__(self): pass"},
		{"a.py", "try:\n    f()\nexcept (\n    NotImplementedError,\n):\n    pass"},
		{"a.py", "class A:\n    @abc.abstractmethod\n    @other\n    def f(self):\n        raise NotImplementedError"},
		{"a.py", "class A(typing.Protocol[T]):\n    def f(self): ...\n    def g(self):\n        pass"},
		{"a.py", "class A:\n    def f(self):\n        raise NotImplementedError\nclass B(A):\n    def f(self):\n        return 1"},
		{"a.py", "def f(self):\n    raise NotImplementedError('a subclass gives the area')"},
		{"a.py", "def seek(self):\n    raise NotImplementedError('a pipe does not support seeking')"},
		{"a.py", "def __eq__(self, other):\n    return NotImplemented"},
		{"a.py", "@overload\ndef f(x: int) -> int: ...\n@click.group()\ndef cli():\n    pass"},
		{"a.py", "def close(self):\n    \"\"\"There is nothing to release.\"\"\""},
		{"a.pyi", "def f(): ..."},
		{"a.go", "package a\nconst TODO, s = 1, `\n// TODO: x\n`\nvar c = context.TODO() // see context.TODO()"},
		{"a.js", "const mark = /\\/\\/ TODO:/, text = `${a ? `// TODO` : '}'} // FIXME`"},
		{"a.tsx", "enum S { TODO }\nconst a = <h1>TODO</h1>"},
		{"a.rs", "const A: &str = r#\"\" // TODO\"#;\nconst B: &str = \"todo!()\";\nfn f(todo: u8) -> bool { todo != 1 }"},
		{"a.rs", "#[cfg(test)]\nmod tests { fn f() { /* TODO */ todo!() } }"},
		{"A.java", "enum S { TODO(\"to do\"), DONE(\"done\") }"},
		{"a.json", `{"state": "TODO"}`},
		{"a.yml", "state: TODO\nlink: https://example.com/TODO:x"},
		{"a.bin", "\x00// TODO"},
		{"vendor/a.go", "// TODO"},
	} {
		if found := Added([]source.Change{{File: c.file, New: c.text}}); len(found) > 0 {
			t.Errorf("%s\n%s\ngot %v", c.file, c.text, found)
		}
	}
}

func TestAStubThatMovedIsNotNewButItsCopyIs(t *testing.T) {
	const old = "# TODO: older\ndef f():\n    pass\n"
	moved := []source.Change{{File: "a.py", Old: old}, {File: "b.py", New: "class A:\n    " + strings.ReplaceAll(old, "\n", "\r\n    ")}}
	if found := Added(moved); len(found) > 0 {
		t.Errorf("moved: %v", found)
	}
	if found := Added(append(moved, source.Change{File: "c.py", New: old})); len(found) != 2 {
		t.Errorf("copied: %v", found)
	}
}
