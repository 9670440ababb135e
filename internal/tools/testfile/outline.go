package testfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// An Outline is a file cut into its tests and the rest. A test in a form that
// is not recognised stays in the rest.
type Outline struct {
	Tests []Unit
	// Rest holds the imports, helpers, fixtures and tables around the tests.
	Rest string
}

// A Unit is the text of one test. Those of a file that share a name are one.
type Unit struct{ Name, Text string }

var (
	goTest     = lazy.Compile(`^func (?:\([^)]*\) )?((?:Test|Example|Fuzz)\w*)\(`)
	pythonTest = lazy.Compile(`^\s*(?:async +)?def +(test[\pL\pN_]*)`)
	scriptTest = lazy.Compile(`^\s*(?:it|test|xit|xtest|@test)\b(?:\.\w+(?:\([^"'\n]*\))?)*[( ]\s*` + literal)
	phpTest    = lazy.Compile(`^\s*(?:public +)?function +(test[\pL\pN_]*)`)
	shellTest  = lazy.Compile(`^(?:function +)?(test\w+) *\(\)`)
	// A marked test is any function after a mark such as #[test] or @Test.
	testMark   = lazy.Compile(`^\s*(#\[(\w+::)?(rs)?test\b|@\w*Test\b|#?\[(Fact|Theory|Test|TestMethod|TestCase)\b)`)
	markedTest = lazy.Compile(`\b(?:fn|fun|function|void|Task) +([\pL\pN_]+)`)

	longString = lazy.Compile("(?s)" + `""".*?"""|'''.*?'''|r#+".*?"#+|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//[^\n]*|` + "`[^`]*`")
	closer     = lazy.Compile(`^\s*([)\]}{]|end\b)`)
	decorator  = lazy.Compile(`^\s*(@\w|#\[|\[\w)`)
)

const literal = `("[^"\n]+"|'[^'\n]+'|` + "`[^`\n]+`)"

// OutlineOf goes by indentation, which every language's formatter keeps.
func OutlineOf(file, text string) (o Outline) {
	lines, bare := strings.Split(text, "\n"), strings.Split(withoutLongStrings(text), "\n")
	var rest []string
	for at := 0; at < len(lines); {
		head, name := testAt(file, bare, at)
		if name == "" {
			rest, at = append(rest, lines[at]), at+1
			continue
		}
		end := blockEnd(bare, head)
		o.add(name, strings.Join(lines[at:end], "\n")+"\n")
		at = end
	}
	o.Rest = strings.Join(rest, "\n")
	return o
}

func withoutLongStrings(text string) string {
	return longString().ReplaceAllStringFunc(text, func(s string) string {
		if breaks := strings.Count(s, "\n"); breaks > 0 {
			return `""` + strings.Repeat("\n", breaks) + ")"
		}
		return s
	})
}

// testAt finds a test that begins at a line, perhaps with decorators, and the line that names it.
func testAt(file string, lines []string, at int) (head int, name string) {
	for marked := false; at < len(lines); at = blockEnd(lines, at) {
		marked = marked || testMark().MatchString(lines[at])
		if name = testNamed(file, lines[at], marked); name != "" || !decorator().MatchString(lines[at]) {
			break
		}
	}
	return at, name
}

func testNamed(file, line string, marked bool) string {
	pattern := scriptTest
	switch ext := path.Ext(file); {
	case ext == ".go":
		pattern = goTest
	case ext == ".py":
		pattern = pythonTest
	case ext == ".sh":
		pattern = shellTest
	case marked:
		pattern = markedTest
	case ext == ".php":
		pattern = phpTest
	}
	match := pattern().FindStringSubmatch(line)
	if match == nil || match[1] == "TestMain" {
		return ""
	}
	return strings.Trim(match[1], "\"'`")
}

// blockEnd returns the line after those that belong to the one at start.
func blockEnd(lines []string, start int) int {
	end, depth := start+1, indent(lines[start])
	for at := end; at < len(lines); at++ {
		switch line := lines[at]; {
		case strings.TrimSpace(line) == "":
		case indent(line) > depth, indent(line) == depth && closer().MatchString(line), line[0] == ')':
			end = at + 1
		default:
			return end
		}
	}
	return end
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (o *Outline) add(name, text string) {
	if at := slices.IndexFunc(o.Tests, func(u Unit) bool { return u.Name == name }); at >= 0 {
		o.Tests[at].Text += text
	} else {
		o.Tests = append(o.Tests, Unit{name, text})
	}
}

// Named returns the text of a test, or "".
func (o Outline) Named(name string) string {
	for _, u := range o.Tests {
		if u.Name == name {
			return u.Text
		}
	}
	return ""
}

// Nameless is the test's text without its name.
func (u Unit) Nameless() string { return strings.Replace(u.Text, u.Name, "", 1) }

// Body is the test without its name, comments and layout.
func (u Unit) Body() string {
	body := strings.Join(Substance(u.Nameless()), "")
	if strings.HasPrefix(u.Name, "Example") {
		body += exampleOutput().FindString(u.Text)
	}
	return body
}

// exampleOutput matches the comment in which a Go example asserts.
var exampleOutput = lazy.Compile(`(?is)// *(unordered )?output:.*`)

// incidental matches the lines that adding a test may disturb.
var incidental = lazy.Compile(`^(import|from|use) |\brequire\(|^(//|#)( |$)|^$`)

// Substance returns the lines that do something, without their spaces.
func Substance(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !incidental().MatchString(line) {
			lines = append(lines, strings.TrimSuffix(strings.Join(strings.Fields(line), ""), ","))
		}
	}
	return lines
}

// Stem is a file's name as other files would import it.
func Stem(file string) string {
	name := path.Base(file)
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}
