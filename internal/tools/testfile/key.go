package testfile

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Key is a name as no language spells it: test_parses_empty, TestParsesEmpty
// and "parses empty" have the same one.
func Key(name string) string {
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
