package yamltree

import (
	"sort"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
)

var errorPrefix = lazy.Compile(`^yaml: (line \d+: )?`)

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

// SyntaxError explains the parser's error, at the line at fault. The parser names the start of the
// enclosing block, or no line at all, so take the shortest run of lines that
// fails in the same way.
func SyntaxError(file, text string, err error) *Error {
	lines := strings.SplitAfter(text, "\n")
	i := sort.Search(len(lines)-1, func(i int) bool {
		_, got := decode(strings.Join(lines[:i+1], ""))
		return got != nil && got.Error() == err.Error()
	})
	message := explain(errorPrefix().ReplaceAllString(err.Error(), ""))
	// The parser may notice a pasted line only on the next one.
	for j := max(i-1, 0); j <= i; j++ {
		if cause := pasted(lines[j]); cause != "" {
			i, message = j, cause
			break
		}
	}
	indent := len(lines[i]) - len(strings.TrimLeft(lines[i], " "))
	return &Error{Position{File: file, Line: i + 1, Column: indent + 1}, "not valid YAML: " + message}
}

func explain(complaint string) string {
	for _, c := range cures {
		if strings.Contains(complaint, c.complaint) {
			return complaint + "; " + c.cure
		}
	}
	return complaint
}

// pasted names what copying from a web page or a chat, or a mishap, left in a line.
func pasted(line string) string {
	const noBreakSpace = "\u00a0"
	switch {
	case strings.HasPrefix(line, "```"):
		return "this is a Markdown fence; remove it"
	case strings.Contains(line, ":"+noBreakSpace), strings.HasPrefix(strings.TrimLeft(line, " "), noBreakSpace):
		return "this line has a no-break space; type a plain one"
	}
	return plain.Mishap(line)
}
