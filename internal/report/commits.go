package report

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/git"
	"github.com/ralph/ralph/internal/history"
)

// A span is a move of HEAD. With both ends the same, it is that one commit.
type span struct{ from, to string }

func (d *dossier) addSpan(s span) {
	switch last := len(d.spans) - 1; {
	case s.to == "":
	case last >= 0 && d.spans[last].to == s.from && d.spans[last].from != s.from:
		d.spans[last].to = s.to
	default:
		d.spans = append(d.spans, s)
	}
}

func isHash(text string) bool {
	const shortest = 40
	return len(text) >= shortest && strings.Trim(text, "0123456789abcdef") == ""
}

// A commitLog is what the checkout gained during the run, oldest first.
type commitLog struct {
	commits []git.Commit
	// after gives the index that follows each commit.
	after map[string]int
}

// readLog asks git once. Without an answer, commits are shown by hash alone.
func (c *Collector) readLog(repo *git.Repo) commitLog {
	log := commitLog{after: map[string]int{c.firstHead: 0}}
	if repo != nil {
		log.commits, _ = repo.Log(c.heads[""], c.firstHead)
	}
	for i, commit := range log.commits {
		log.after[commit.Hash] = i + 1
	}
	return log
}

func (l commitLog) last() git.Commit {
	if len(l.commits) == 0 {
		return git.Commit{}
	}
	return l.commits[len(l.commits)-1]
}

func (l commitLog) within(s span) []git.Commit {
	from, knownFrom := l.after[s.from]
	to, knownTo := l.after[s.to]
	switch {
	case !knownTo:
		return []git.Commit{{Hash: s.to}}
	case knownFrom && from < to:
		return l.commits[from:to]
	}
	return l.commits[max(0, to-1):to]
}

// commitsOf leaves out what a sibling in the same tree is known to have made.
func (j judge) commitsOf(it *history.Item) (commits []git.Commit) {
	seen := map[string]bool{}
	for _, s := range j.dossier(it).spans {
		commits = append(commits, j.log.within(s)...)
	}
	return slices.DeleteFunc(commits, func(c git.Commit) bool {
		maker, again := j.makers[c.Hash], seen[c.Hash]
		seen[c.Hash] = true
		return again || maker != nil && maker != it
	})
}
