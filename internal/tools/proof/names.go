package proof

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/tools/testreport"
)

// key is a name as no language spells it: test_parses_empty, TestParsesEmpty
// and "parses empty" have the same one.
func key(name string) string {
	if at := strings.LastIndex(name, "::"); at >= 0 {
		name = name[at+len("::"):]
	}
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(name))
	for len(letters) > len("test") && strings.HasPrefix(letters, "test") {
		letters = letters[len("test"):]
	}
	return letters
}

// answers reports whether t has the name, or is a case of a test that has it.
// A name may span the blocks around a test: "parse" and "empty" give parse_empty.
func answers(t testreport.Test, name string) bool {
	want := key(name)
	for from := range t.Path {
		joined := ""
		for _, part := range t.Path[from:] {
			bare, _, _ := strings.Cut(part, "[")
			if want != "" && (joined+key(part) == want || joined+key(bare) == want) {
				return true
			}
			joined += key(part)
		}
	}
	return t.ID() == name
}

func answersAny(t testreport.Test, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return answers(t, name) })
}

// declarations holds the keys of the tests that each test file declares.
type declarations []map[string]bool

var (
	declaration = lazy.Compile(`(?m)` + strings.Join([]string{
		`\b(?:func|def|fn|fun|void|function|Task|mod) +(?:\([^)]*\) *)?([\pL\pN_]+|` + "`[^`]+`" + `)`,
		`^(test\w+) *\(\)`,
		`\bTEST\w*\((?:\w+, *)?("[^"]+"|\w+)`,
		`(?:\b(?:it|test|describe|suite|context|Run|DisplayName)\b[\w.]*[( ]|\)\(|\b(?i:name|desc)\w* *[:=]|^\s*\{)\s*` + literal,
		`^\s*` + literal + `: *\{`,
	}, "|"))
	comment = lazy.Compile(`(?m)^\s*(//|#[^\[\n]).*$|(?s)^\s*/\*.*?\*/`)
)

const literal = `("[^"\n]+"|'[^'\n]+'|` + "`[^`\n]+`)"

func declaredIn(tests string) map[string]bool {
	keys := map[string]bool{}
	for _, match := range declaration().FindAllStringSubmatch(comment().ReplaceAllString(tests, ""), -1) {
		keys[key(strings.Join(match[1:], ""))] = true
	}
	delete(keys, "")
	return keys
}

func (d declarations) has(name string) bool {
	return slices.ContainsFunc(d, func(keys map[string]bool) bool { return spells(keys, key(name), 3) })
}

// spells reports whether at most depth keys, joined, give want.
func spells(keys map[string]bool, want string, depth int) bool {
	for i := 1; i < len(want) && depth > 1; i++ {
		if keys[want[:i]] && spells(keys, want[i:], depth-1) {
			return true
		}
	}
	return keys[want]
}

func (a *attempt) declarations() (declarations, error) {
	files, err := a.files("", a.tree)
	var all declarations
	for _, file := range files {
		if role := roleOf(file); (role == testFile || role == inlineTests) && !isProse(file) {
			all = append(all, declaredIn(guarded(file, a.current(file))))
		}
	}
	return all, err
}
