package report

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/view/history"
)

// A span is a move of HEAD. With both ends the same, it is that one commit.
type span struct{ from, to string }

func (d *dossier) addSpan(s span) {
	switch last := len(d.spans) - 1; {
	case s.to == "":
	case last >= 0 && s.from != s.to && d.spans[last] == (span{s.to, s.from}):
		d.spans = d.spans[:last] // The commits were taken back.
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
	repo  *git.Repo
	base  string
}

// readLog asks git once. Without an answer, commits are shown by hash alone.
func (c *Collector) readLog(repo *git.Repo) commitLog {
	log := commitLog{after: map[string]int{c.firstHead: 0}, repo: repo, base: c.firstHead}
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
		return l.elsewhere(s)
	case knownFrom && s.from != s.to:
		return l.commits[min(from, to):to]
	}
	return l.commits[max(0, to-1):to]
}

// elsewhere looks up commits that the checkout lacks, such as those of an item that was not merged.
func (l commitLog) elsewhere(s span) (commits []git.Commit) {
	if s.from == s.to {
		s.from += "^"
	}
	if l.repo != nil {
		commits, _ = l.repo.Log(s.to, s.from, l.base)
	}
	if len(commits) == 0 {
		return []git.Commit{{Hash: s.to}}
	}
	return commits
}

// merged returns what a commit became when the worktree of an item around it was merged.
func (j judge) merged(c git.Commit, it *history.Item) git.Commit {
	if _, arrived := j.log.after[c.Hash]; arrived || it == nil || it.Parent == nil {
		return c
	}
	var same []git.Commit
	for _, s := range j.dossier(it.Parent).spans {
		if _, arrived := j.log.after[s.to]; arrived {
			same = append(same, j.log.within(s)...)
		}
	}
	if same = slices.DeleteFunc(same, func(other git.Commit) bool { return other.Subject != c.Subject }); len(same) == 1 {
		return same[0]
	}
	return j.merged(c, it.Parent)
}

// commitsOf leaves out what a sibling in the same tree is known to have made.
func (j judge) commitsOf(it *history.Item) (commits []git.Commit) {
	seen := map[string]bool{}
	for _, s := range j.dossier(it).spans {
		for _, c := range j.log.within(s) {
			commits = append(commits, j.merged(c, it))
		}
	}
	return slices.DeleteFunc(commits, func(c git.Commit) bool {
		maker, again := j.makers[c.Hash], seen[c.Hash]
		seen[c.Hash] = true
		return again || maker != nil && maker != it
	})
}
