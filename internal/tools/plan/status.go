package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ralph/ralph/internal/text/lazy"
)

// The statuses that a plan's own words are read as. It may have others too.
const (
	Pending    = "pending"
	InProgress = "in_progress"
	Completed  = "completed"

	queued  = "queued"
	blocked = "blocked"
)

var (
	openOrDone = []string{Pending, Completed}
	mainStages = []string{Pending, InProgress, Completed}
)

// synonyms lists the words for each of the main stages, the likeliest first.
func synonyms(status string) []string {
	switch status {
	case Pending:
		return []string{Pending, "todo", "to_do", "open", "not_started", "new", "ready", "planned", "backlog"}
	case InProgress:
		return []string{InProgress, "inprogress", "doing", "wip", "started"}
	case Completed:
		return []string{Completed, "done", "closed", "complete", "finished", "passed"}
	}
	return []string{status}
}

// meaning returns the main stage that a status is a word for, or else the status.
func meaning(status string) string {
	for _, stage := range mainStages {
		if slices.Contains(synonyms(stage), status) {
			return stage
		}
	}
	return status
}

// normalStatus gives "🚧 In Progress" as in_progress.
func normalStatus(status string) string {
	status = cmp.Or(strings.TrimFunc(status, func(r rune) bool { return r > unicode.MaxASCII && !unicode.IsLetter(r) || r == ' ' }), status)
	return strings.Map(func(r rune) rune {
		switch r {
		case ' ', '-':
			return '_'
		case '\'', '’':
			return -1
		}
		return r
	}, strings.ToLower(status))
}

func isDone(status string) bool { return meaning(status) == Completed }

// isRunnable is false for a status that is unknown: it may well mean "keep off".
func isRunnable(status string) bool {
	return slices.Contains([]string{Pending, InProgress, queued, "implemented", "reviewed", "needs_fix", "optional"}, meaning(status))
}

// isDropped reports that a task is no longer wanted.
func isDropped(status string) bool {
	return slices.Contains([]string{"superseded", "cancelled", "canceled", "obsolete", "dropped", "wont_do", "wont_fix", "wontfix"}, status)
}

var keepOffWord = lazy.Compile(`block|defer|hold|paus|park|skip|wait|postpon|stuck|escalat|draft|review|human|manual`)

func saysKeepOff(status string) bool { return isDropped(status) || keepOffWord().MatchString(status) }

// A vocabulary is how one plan words its statuses.
type vocabulary struct {
	// written holds each status that the plan uses, as it is spelled there.
	written map[string]string
	// fixed holds what the plan's tool calls a main stage, and usual a guess for when the plan does not show it.
	fixed, usual map[string]string
}

// learn notes a word of the plan, and returns it as a status.
func (v *vocabulary) learn(word string) string {
	status := normalStatus(word)
	if v.written == nil {
		v.written = map[string]string{}
	}
	if _, known := v.written[status]; !known && word != "" {
		v.written[status] = word
	}
	return status
}

// spell returns the word to put in place of old.
func (v *vocabulary) spell(status, old string) string {
	if word := v.fixed[meaning(status)]; word != "" {
		return word
	}
	for _, synonym := range synonyms(status) {
		if word := v.written[synonym]; word != "" {
			return word
		}
	}
	status = cmp.Or(v.usual[status], status)
	switch old {
	case strings.ToLower(old):
		return status
	case strings.ToUpper(old):
		return strings.ToUpper(status)
	}
	words := strings.FieldsFunc(status, func(r rune) bool { return r == '_' })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, " ")
}
