package testfile

import (
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// Declared holds the keys of all in a text that may name a test or a block of them.
// It knows more forms than an [Outline], such as a row of a table, but not where they end.
type Declared map[string]bool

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

// DeclaredIn passes over comments.
func DeclaredIn(text string) Declared {
	keys := Declared{}
	for _, match := range declaration().FindAllStringSubmatch(comment().ReplaceAllString(text, ""), -1) {
		keys[Key(strings.Join(match[1:], ""))] = true
	}
	delete(keys, "")
	return keys
}

// Has lets a name span a test and two blocks around it.
func (d Declared) Has(name string) bool { return d.spells(Key(name), 3) }

// spells reports whether at most depth keys, joined, give want.
func (d Declared) spells(want string, depth int) bool {
	for i := 1; i < len(want) && depth > 1; i++ {
		if d[want[:i]] && d.spells(want[i:], depth-1) {
			return true
		}
	}
	return d[want]
}
