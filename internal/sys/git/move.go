package git

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
)

// A Move is what a branch dropped and gained between two commits, oldest first.
type Move struct {
	Dropped, Gained []Commit

	repo     *Repo
	from, to string
}

// Move compares two commits, either of which may be "".
func (r *Repo) Move(from, to string) (m Move, err error) {
	m = Move{repo: r, from: from, to: to}
	if m.Gained, err = r.Log(to, from); err != nil {
		return m, err
	}
	if !slices.ContainsFunc(m.Gained, func(c Commit) bool { return slices.Contains(c.parents, from) }) {
		m.Dropped, err = r.Log(from, to)
	}
	return m, err
}

// Successor returns the commit that an amend or a rebase made of a dropped one.
// Both keep its author and the author's date.
func (m Move) Successor(dropped Commit) (Commit, bool) {
	alike := lists.Filter(m.Gained, func(c Commit) bool { return c.authorship == dropped.authorship })
	if len(alike) == 0 {
		return Commit{}, false
	}
	return alike[max(0, slices.IndexFunc(alike, func(c Commit) bool { return c.Subject == dropped.Subject }))], true
}

// Lost returns those of the dropped commits whose work went with them: a file
// is again as it was before the commit. One that was amended is not lost, so
// long as it has kept its subject or some of its work.
func (m Move) Lost(dropped []Commit) (lost []Commit, err error) {
	if len(dropped) == 0 {
		return nil, nil
	}
	changes, err := m.repo.changes(m.from, m.to)
	now := map[string]entry{}
	for _, c := range changes {
		now[c.path] = c.to
	}
	for _, commit := range lists.Filter(dropped, func(c Commit) bool { return len(c.parents) < 2 }) {
		work, workErr := m.repo.changes(commit.firstParent(), commit.Hash)
		err = cmp.Or(err, workErr)
		undone := lists.Filter(work, func(c change) bool {
			to, changed := now[c.path]
			return changed && to == c.from
		})
		successor, amended := m.Successor(commit)
		amended = amended && (len(undone) < len(work) || successor.Subject == commit.Subject)
		if len(undone) > 0 && !amended {
			lost = append(lost, commit)
		}
	}
	return lost, err
}
