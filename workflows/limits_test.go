package workflows_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/internal/check/cases"
)

// The limits that keep the stock files fit to read and to learn from.
const (
	maxLines           = 200
	maxColumns         = 130
	maxExpressionLines = 3
	// copiedWords counts words, not lines, so that wrapping a copy anew does not hide it.
	copiedWords = 20
)

const catalogue = "docs/workflows/parts.md"

func TestStockFilesKeepToTheLimits(t *testing.T) {
	for _, breach := range readLibrary(t, os.DirFS("..")).breaches() {
		t.Error(breach)
	}
}

func TestEachLimitCanBeBroken(t *testing.T) {
	const (
		part  = "description: Checks.\ninputs: {n: {description: How often}}\noutcomes: {this.ok: It holds.}\nexample: {}\n"
		uses  = "hats: {a: {use: builtin:parts/check}}\n"
		prose = "a b c d e f g h i j k l m n o p q r s t"
	)
	for _, c := range []struct{ file, text, want string }{
		{"main.yml", uses + "x: [used, 'echo Done', 'printf %s hello']\nwhen: >-\n  a\n  b\n  c\ny: |\n  ${{ a\n  b\n  c }}\n", ""},
		{"main.yml", uses + strings.Repeat("\n", maxLines), "has 201 lines"},
		{"main.yml", uses + "#" + strings.Repeat("-", maxColumns), "main.yml:2: is 131 columns wide"},
		{"main.yml", uses + "run: cat a | sed s/a/b/", "calls sed"},
		{"main.yml", uses + "run: |\n  printf '{\"a\": %s}' 1", "makes JSON"},
		{"main.yml", uses + "run: echo \"[1]\"", "makes JSON"},
		{"main.yml", uses + "x: >-\n  ${{ a\n  b\n  c\n  d }}", "main.yml:3: has an expression of 4 lines"},
		{"main.yml", uses + "when: a\n  b\n  c\n  d\n", "main.yml:2: has an expression of 4 lines"},
		{"main.yml", uses + "x: |\n  " + strings.Replace(prose, " k", "\n  k", 1), "is also in"},
		{"main.yml", "hats: {}", "parts/check.yml: no stock workflow uses it"},
		{"prompts/idle.md", "Rest.", "prompts/idle.md: no stock workflow uses it"},
		{"parts/check.yml", strings.Replace(part, "Checks.", "", 1), "lacks a description"},
		{"parts/check.yml", strings.Replace(part, "description: How often", "default: 1", 1), "lacks a description of n"},
		{"parts/check.yml", strings.Replace(part, "{this.ok: It holds.}", "{}", 1), "lacks outcomes"},
		{"parts/check.yml", strings.Replace(part, "example: {}", "", 1), "lacks an example"},
		{"../" + catalogue, "## other\n", "parts/check.yml: has no section"},
		{"../" + catalogue, "## check\n## gone\n", "describes gone"},
	} {
		project := fstest.MapFS{
			"workflows/main.yml":        {Data: []byte(uses)},
			"workflows/parts/check.yml": {Data: []byte("# " + prose + "\n" + part)},
			catalogue:                   {Data: []byte("## check\n")},
		}
		project[path.Join("workflows", c.file)] = &fstest.MapFile{Data: []byte(c.text)}
		got := strings.Join(readLibrary(t, project).breaches(), "\n")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s as %q gives %q, want %q", c.file, c.text, got, c.want)
		}
	}
}

// A library is the stock workflows, parts and prompts, by their paths in workflows/.
type library struct {
	files     map[string]stockFile
	catalogue string
	found     []string
}

type stockFile struct {
	name, text string
	tree       yaml.Node
}

func readLibrary(t *testing.T, project fs.FS) *library {
	t.Helper()
	read := func(name string) string {
		text, err := fs.ReadFile(project, name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	l := &library{files: map[string]stockFile{}, catalogue: read(catalogue)}
	workflows, _ := fs.Glob(project, "workflows/*.yml")
	pieces, _ := fs.Glob(project, "workflows/*/*.*")
	for _, name := range slices.Concat(workflows, pieces) {
		if strings.HasSuffix(name, cases.Suffix) || strings.HasPrefix(name, "workflows/testdata/") {
			continue
		}
		f := stockFile{name: strings.TrimPrefix(name, "workflows/"), text: read(name)}
		if err := yaml.Unmarshal([]byte(f.text), &f.tree); err != nil && f.isYAML() {
			t.Fatal(name, err)
		}
		l.files[f.name] = f
	}
	return l
}

func (f stockFile) isYAML() bool     { return path.Ext(f.name) == ".yml" }
func (f stockFile) isWorkflow() bool { return path.Dir(f.name) == "." }
func (f stockFile) lines() []string  { return strings.Split(strings.TrimSuffix(f.text, "\n"), "\n") }

// body leaves out a part's example, which stands last.
func (f stockFile) body() string {
	body, _, _ := strings.Cut(f.text, "\nexample:")
	return body
}

var ownSection = regexp.MustCompile(`(?m)^(inputs|outcomes|event_loop):.*(\n .*)*`)

// shareable blanks what each file must say for itself, however alike: its interface and its limits.
func (f stockFile) shareable() string {
	return ownSection.ReplaceAllStringFunc(f.body(), func(own string) string { return strings.Repeat(" ", len(own)) })
}

func (f stockFile) at(offset int) string {
	return fmt.Sprintf("%s:%d", f.name, 1+strings.Count(f.text[:offset], "\n"))
}

func (l *library) breach(where, format string, args ...any) {
	l.found = append(l.found, where+": "+fmt.Sprintf(format, args...))
}

func (l *library) breaches() []string {
	used, phrases := l.used(), map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		f := l.files[name]
		if !used[name] {
			l.breach(name, "no stock workflow uses it")
		}
		l.checkLength(f)
		l.checkTemplates(f)
		l.checkCopies(f, phrases)
		if f.isYAML() {
			l.checkWidth(f)
			l.checkShell(f)
			l.checkBareExpressions(f, &f.tree)
		}
		if f.isYAML() && !f.isWorkflow() {
			l.checkPart(f)
		}
	}
	l.checkCatalogue()
	return l.found
}

var reference = regexp.MustCompile(`builtin:([\w-]+/[\w-]+)(\.\w+)?`)

// used holds the workflows, and all that they lead to.
func (l *library) used() map[string]bool {
	used := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if used[name] {
			return
		}
		used[name] = true
		for _, match := range reference.FindAllStringSubmatch(l.files[name].body(), -1) {
			visit(match[1] + cmp.Or(match[2], ".yml"))
		}
	}
	for name, f := range l.files {
		if f.isWorkflow() {
			visit(name)
		}
	}
	return used
}

func (l *library) checkLength(f stockFile) {
	if n := len(f.lines()); n > maxLines {
		l.breach(f.name, "has %d lines; move some into a part", n)
	}
}

func (l *library) checkWidth(f stockFile) {
	for i, line := range f.lines() {
		if n := utf8.RuneCountInString(line); n > maxColumns {
			l.breach(fmt.Sprintf("%s:%d", f.name, i+1), "is %d columns wide", n)
		}
	}
}

var (
	sedCall     = regexp.MustCompile(`\bsed\b`)
	printedJSON = regexp.MustCompile(`\b(printf|echo)\b.*?[\s'"][{\[]`)
)

func (l *library) checkShell(f stockFile) {
	for _, at := range sedCall.FindAllStringIndex(f.text, -1) {
		l.breach(f.at(at[0]), "calls sed; give the work to a `ralph tools` helper")
	}
	for _, at := range printedJSON.FindAllStringIndex(f.text, -1) {
		l.breach(f.at(at[0]), "makes JSON in a shell; use `publish`, or a `ralph tools` helper")
	}
}

var template = regexp.MustCompile(`(?s)\$\{\{.*?\s\}\}`)

func (l *library) checkTemplates(f stockFile) {
	for _, at := range template.FindAllStringIndex(f.text, -1) {
		l.checkExpression(f.at(at[0]), 1+strings.Count(f.text[at[0]:at[1]], "\n"))
	}
}

var expressionKeys = []string{"when", "items", "key", "parallel", "after", "isolate"}

// checkBareExpressions goes by the source, since YAML folds a value's lines into one.
func (l *library) checkBareExpressions(f stockFile, n *yaml.Node) {
	for i, child := range n.Content {
		l.checkBareExpressions(f, child)
		if n.Kind != yaml.MappingNode || i%2 == 0 || child.Kind != yaml.ScalarNode {
			continue
		}
		if key := n.Content[i-1]; slices.Contains(expressionKeys, key.Value) {
			l.checkExpression(fmt.Sprintf("%s:%d", f.name, key.Line), f.linesOf(key, child))
		}
	}
}

func (f stockFile) linesOf(key, value *yaml.Node) (n int) {
	if value.Line == key.Line && value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 {
		n++
	}
	for _, line := range f.lines()[key.Line:] {
		if !strings.HasPrefix(line, strings.Repeat(" ", key.Column)) {
			break
		}
		n++
	}
	return n
}

func (l *library) checkExpression(where string, lines int) {
	if lines > maxExpressionLines {
		l.breach(where, "has an expression of %d lines; give the work to a `ralph tools` helper", lines)
	}
}

// A word has a letter or a digit in it.
var word = regexp.MustCompile(`\S*[\pL\d]\S*`)

// checkCopies adds each of the file's phrases to those seen, with its place.
func (l *library) checkCopies(f stockFile, seen map[string]string) {
	text := f.shareable()
	words, places := word.FindAllString(text, -1), word.FindAllStringIndex(text, -1)
	reported := -1
	for i := 0; i+copiedWords <= len(words); i++ {
		phrase := strings.Join(words[i:i+copiedWords], " ")
		switch first, ok := seen[phrase]; {
		case !ok:
			seen[phrase] = f.at(places[i][0])
		case !strings.HasPrefix(first, f.name+":"):
			if i == 0 || reported != i-1 {
				l.breach(f.at(places[i][0]), "%q is also in %s; share it as a part or a prompt", phrase, first)
			}
			reported = i
		}
	}
}

func (l *library) checkPart(f stockFile) {
	var part struct {
		Description string
		Inputs      map[string]struct{ Description string }
		Outcomes    map[string]string
		Example     *struct{}
	}
	if err := f.tree.Decode(&part); err != nil {
		l.breach(f.name, "%v", err)
	}
	want := func(present bool, what string) {
		if !present {
			l.breach(f.name, "lacks %s", what)
		}
	}
	want(part.Description != "", "a description")
	want(len(part.Outcomes) > 0, "outcomes")
	want(part.Example != nil || path.Dir(f.name) != "parts", "an example")
	for name, input := range part.Inputs {
		want(input.Description != "", "a description of "+name)
	}
	for topic, meaning := range part.Outcomes {
		want(meaning != "", "a description of "+topic)
	}
}

var section = regexp.MustCompile("(?m)^## `?(?:parts/)?([a-z-]+)`?$")

func (l *library) checkCatalogue() {
	listed := map[string]bool{}
	for _, match := range section.FindAllStringSubmatch(l.catalogue, -1) {
		name := "parts/" + match[1] + ".yml"
		listed[name] = true
		if _, ok := l.files[name]; !ok {
			l.breach(catalogue, "describes %s, which is no part", match[1])
		}
	}
	for name := range l.files {
		if path.Dir(name) == "parts" && !listed[name] {
			l.breach(name, "has no section in %s", catalogue)
		}
	}
}
