package prove

import (
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
)

// A provedWork is the work of a scope as it was last proved. With no Head, the work
// of that scope and of those within it is gone.
type provedWork struct {
	Base string `json:"base,omitempty"`
	Head string `json:"head,omitempty"`
	// Files are those that it changed.
	Files []string `json:"files,omitempty"`
}

func provedLedger(run job.Context) job.Ledger[provedWork] {
	return job.OpenLedger[provedWork](run, "proved")
}

// Forget withdraws a scope's proofs, when its work is taken out of the tree.
func Forget(run job.Context) error {
	if records, err := provedLedger(run).Records(); err != nil || len(records) == 0 {
		return err
	}
	return provedLedger(run).Add(provedWork{})
}

func (t *trial) remember(v Verdict) error {
	if t.Run == nil || !v.Holds || t.Base != "" {
		return nil
	}
	return provedLedger(*t.Run).Add(provedWork{Base: t.work.from, Head: t.work.to, Files: pathsOf(t.work.files)})
}

// checkEarlierTasks holds the head to the tests that were proved since the base.
func (t *trial) checkEarlierTasks() error {
	tree, err := t.provedTree()
	if err != nil || tree == t.work.from || tree == t.work.to {
		return err
	}
	s, err := t.newSpan(tree, t.work.to)
	if err != nil || !slices.ContainsFunc(s.judges(), (*file).touchesOldTests) {
		return err
	}
	if err := t.runBase(s); err != nil {
		return err
	}
	s.heirs = s.heirsIn(t.after)
	return t.holdToOldTests(s)
}

// provedTree is the base with the work of each earlier proof that counts here.
func (t *trial) provedTree() (string, error) {
	if t.Run == nil || t.Base != "" {
		return t.work.from, nil
	}
	records, err := provedLedger(*t.Run).Records()
	if err != nil {
		return "", err
	}
	var standing []job.LedgerRecord[provedWork]
	for _, r := range records {
		standing = slices.DeleteFunc(standing, func(old job.LedgerRecord[provedWork]) bool {
			return old.Scope == r.Scope || r.Entry.Head == "" && job.Within(old.Scope, r.Scope)
		})
		standing = append(standing, r)
	}
	var grafts []git.Graft
	for _, r := range lists.Filter(standing, t.answersFor) {
		for _, file := range r.Entry.Files {
			grafts = append(grafts, git.Graft{Path: file, From: r.Entry.Head})
		}
	}
	return t.Repo.Graft(t.work.from, grafts...)
}

// answersFor reports an earlier proof whose tests this one is held to. A task may rewrite
// its own new tests, but not at the top, where one task may follow another in the same scope.
func (t *trial) answersFor(r job.LedgerRecord[provedWork]) bool {
	return t.Whole || t.Run.Scope == "" || r.Scope != t.Run.Scope && job.Within(r.Scope, t.Run.Scope)
}
