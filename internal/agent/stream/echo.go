package stream

import (
	"strings"

	"github.com/ralph/ralph/internal/text/plain"
)

// echo recognises the prompt in plain output. A copy starts at the prompt's
// first line and goes on in order, so an agent that says a line which the
// prompt also holds, as it was asked to, is still heard.
type echo struct {
	first, afterFirst string
	// expected is the part of the prompt that a copy under way has yet to show.
	expected string
}

func newEcho(prompt string) echo {
	first, rest := nextLine(prompt)
	return echo{first: first, afterFirst: rest}
}

// strip returns what is the agent's own in a line, and whether anything is.
func (e *echo) strip(line string) (own string, ok bool) {
	if e.expected != "" {
		if strings.Trim(line, " \t>|│") == "" { // blank, perhaps quoted
			return "", false
		}
		want, rest := nextLine(e.expected)
		if _, after, found := strings.Cut(line, want); found {
			e.expected = rest
			// A prompt with no final newline runs into the answer.
			return after, rest == "" && strings.TrimSpace(after) != ""
		}
		e.expected = ""
	}
	if e.first != "" && strings.HasSuffix(strings.TrimSpace(line), e.first) {
		e.expected = e.afterFirst
		return "", false
	}
	return line, true
}

// nextLine returns the first line that is not blank, and the text after it.
func nextLine(text string) (line, rest string) {
	line, rest, _ = strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(undecorated(line)), rest
}

// undecorated drops the colours and line ending of output meant for a terminal.
func undecorated(line string) string {
	if strings.IndexByte(line, '\x1b') >= 0 {
		return plain.Text(line)
	}
	return strings.TrimSuffix(line, "\r")
}
