package yamltree

import (
	"regexp"
	"sort"
	"strings"
)

var errorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// cures adds advice to the parser's commonest complaints.
var cures = []struct{ complaint, cure string }{
	{"mapping values are not allowed", `check the indentation, and quote text that has ": " in it`},
	{"did not find expected key", "check the indentation and the quotes"},
	{"did not find expected '-'", "check the indentation"},
	{"did not find expected ',' or", "close the bracket; inside [ ] or { }, quote any ${{ }}"},
	{"tab character", "indent with spaces"},
	{"cannot start any token", "indent with spaces, and quote text that starts with @, % or `"},
	{"unexpected end of stream", "close the quote"},
	{"alphabetic or numeric character", "quote text that starts with * or &"},
}

// syntaxError finds the line at fault. The parser names the start of the
// enclosing block, or no line at all, so take the shortest run of lines that
// fails in the same way.
func syntaxError(file, text string, err error) *Error {
	lines := strings.SplitAfter(text, "\n")
	i := sort.Search(len(lines)-1, func(i int) bool {
		_, got := decode(strings.Join(lines[:i+1], ""))
		return got != nil && got.Error() == err.Error()
	})
	message := "not valid YAML: " + errorPrefix.ReplaceAllString(err.Error(), "")
	for _, c := range cures {
		if strings.Contains(message, c.complaint) {
			message += "; " + c.cure
			break
		}
	}
	indent := len(lines[i]) - len(strings.TrimLeft(lines[i], " "))
	return &Error{Position{file, i + 1, indent + 1}, message}
}
