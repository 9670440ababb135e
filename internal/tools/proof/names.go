package proof

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/tools/testreport"
)

func answersAny(t testreport.Test, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.Answers(name) })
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
		keys[testfile.Key(strings.Join(match[1:], ""))] = true
	}
	delete(keys, "")
	return keys
}

func (d declarations) has(name string) bool {
	return slices.ContainsFunc(d, func(keys map[string]bool) bool { return spells(keys, testfile.Key(name), 3) })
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
		if role := testfile.RoleOf(file); (role == testfile.Test || role == testfile.InlineTests) && !testfile.IsProse(file) {
			all = append(all, declaredIn(testfile.Guarded(file, a.current(file))))
		}
	}
	return all, err
}
