package mutate

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/source"
)

var (
	assertionWord = lazy.Compile(`^(?i:_?(assert|expect|check|verify)\w*|require|raises|should\w*)$|^(Error|Fatal)f?$|^Fail(Now)?$`)
	// constantWord is one that says nothing of the code under test.
	constantWord = lazy.Compile(`^(?i:true|false|none|null|nil|not|is|ok|t|to[A-Z]\w*|\w*equal\w*)$`)
)

// Asserts reports whether the text of a test seems to assert something that
// could be false. It is all there is to go by when mutants are off.
func Asserts(file, test string) bool {
	// Rust's tests are read like C, or they would be left out.
	if source.LanguageOf(file) == source.Rust {
		file = ".c"
	}
	f := source.Parse(file, test)
	for i, t := range f.Code {
		if assertionWord().MatchString(t.Text) && canFail(t, f.Code[i+1:f.LineEnd(i)+1]) {
			return true
		}
	}
	return false
}

func canFail(assertion source.Token, rest []source.Token) bool {
	// Go's follow an if, and need only a message. With none, it is an error's method.
	if assertion.Is("Error", "Errorf", "Fatal", "Fatalf") {
		return len(rest) > 2 && !rest[1].Is(")")
	}
	return assertion.Is("Fail", "FailNow", "should_panic") ||
		slices.ContainsFunc(rest, func(t source.Token) bool { return t.Kind == source.Word && !constantWord().MatchString(t.Text) })
}

// presence matches the line of an assertion that any result but an empty one meets.
var presence = lazy.Compile(`^assert\b[^<>=]* is not None(, *f?["'].*)?$|^(self\.)?assertIsNotNone\(|^(assert|require)\.NotNil\(|` +
	`\)\.(toBeDefined|not\.toBe(Null|Undefined))\(\);?$`)

var compound = lazy.Compile(`\b(and|or|in|if)\b`)

// AsksOnlyForAResult reports a test that asserts something, and each time only that a value is there.
func AsksOnlyForAResult(file, test string) (only bool) {
	f := source.Parse(file, test)
	for i, t := range f.Code {
		if !assertionWord().MatchString(t.Text) {
			continue
		}
		start, _ := f.LineAround(t.At)
		line := strings.TrimSpace(f.Text[start:f.Code[f.LineEnd(i)].End()])
		if only = presence().MatchString(line) && !compound().MatchString(line); !only {
			return false
		}
	}
	return only
}
