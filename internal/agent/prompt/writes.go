package prompt

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/glob"
)

// bounds says what the hat may change and use, and where.
func (p Parts) bounds() string {
	var sentences []string
	if p.Turn.Worktree != "" || p.InWorktree {
		sentences = append(sentences, "You are in a git worktree, a copy of the project. Work only here, on this branch: never in the main checkout.")
	}
	if p.Turn.Writes != nil {
		sentences = append(sentences, mayChange(p.Turn.Writes))
		if p.Scratchpad.Path != "" && !slices.Contains(p.Turn.Writes, everything) {
			sentences = append(sentences, "The scratchpad is yours to write.")
		}
	}
	if banned := p.hat().Agent.DisallowedTools; len(banned) > 0 {
		sentences = append(sentences, "Do not use these tools: "+strings.Join(banned, ", "))
	}
	return strings.Join(sentences, " ")
}

const everything = "**"

// mayChange reads out `writes`, in which each pattern overrules those before it.
func mayChange(writes []string) string {
	_, rest := leading(writes, true)
	if len(rest) == 0 {
		return "You may change no file of the project."
	}
	var sentences []string
	for len(rest) > 0 {
		var allowed, excepted []string
		allowed, rest = leading(rest, false)
		excepted, rest = leading(rest, true)
		sentence := "You may change only " + quoted(allowed)
		if slices.Contains(allowed, everything) {
			sentence = "You may change any file"
		} else if len(sentences) > 0 {
			sentence = "Even so, you may change " + quoted(allowed)
		}
		if len(excepted) > 0 {
			sentence += " except " + quoted(excepted)
		}
		sentences = append(sentences, sentence+".")
	}
	return strings.Join(sentences, " ")
}

// leading splits off the first patterns that are exceptions, or that are not, and drops their sign.
func leading(patterns []string, exceptions bool) (first, rest []string) {
	for len(patterns) > 0 && glob.IsException(patterns[0]) == exceptions {
		first, patterns = append(first, strings.TrimPrefix(patterns[0], "!")), patterns[1:]
	}
	return first, patterns
}

// quoted lists names so that no full stop can be taken for part of one.
func quoted(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return "`" + names[0] + "`"
	}
	return "`" + strings.Join(names[:last], "`, `") + "` and `" + names[last] + "`"
}
