package stand

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/sys/git"
)

// A Leeway lets an agent take the run to another branch, as a prompt may ask.
type Leeway struct {
	// existing lists the user's branches. Orders are the prompt and the hats' instructions.
	existing, orders []string
	// anyBase lets the new branch start elsewhere. A commit of ralph's goes by the
	// snapshots, in which the difference would count as the agent's work.
	anyBase bool
	// left lists the branches that an agent has led the run away from.
	left []string
}

// NewLeeway takes the branches that there are before any turn.
func NewLeeway(existing []string, prompt string, w *hats.Workflow) *Leeway {
	l := &Leeway{existing: existing, orders: []string{prompt}, anyBase: !runs(w, commitCommand().MatchString) && !isolates(w)}
	for _, h := range w.Hats {
		if h.Agent != nil && h.Agent.Instructions != nil {
			l.orders = append(l.orders, h.Agent.Instructions.Source)
		}
	}
	return l
}

// agentMayLead reports that the run is to follow an agent to the branch that it is on.
func (v *visit) agentMayLead(home git.Position) bool {
	if v.Mover != Agent || v.Shared || v.Leeway == nil || !v.isOpen(v.now.Branch) {
		return false
	}
	if v.Leeway.anyBase && home.Commit == v.was.Commit {
		// Other people's commits may stay behind, since the old branch keeps them.
		move, err := v.Repo.Move(v.was.Commit, v.now.Commit)
		if v.leftBehind = err == nil && len(v.own(move.Dropped)) == 0; v.leftBehind {
			return true
		}
	}
	return (home.Commit == "" || home.Commit == v.was.Commit || v.Repo.Contains(v.now.Commit, home.Commit)) && v.holdsAll()
}

// isOpen reports a branch that is new, or that an agent has left, or that the orders name.
// They name the default branch for too many other reasons.
func (v *visit) isOpen(branch string) bool {
	switch {
	case branch == "":
		return false
	case slices.Contains(v.Leeway.left, branch):
		return true
	}
	return !v.Repo.IsDefault(branch) && (!slices.Contains(v.Leeway.existing, branch) || v.Leeway.names(branch))
}

func (l *Leeway) names(branch string) bool {
	words := strings.FieldsFunc(strings.Join(l.orders, " "), func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune("`'\"*(),:;", c) })
	return slices.ContainsFunc(words, func(word string) bool { return strings.TrimRight(word, ".") == branch })
}
