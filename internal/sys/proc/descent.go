package proc

import (
	"cmp"
	"math"
	"os"
	"slices"
)

// InheritedLabel returns the Label of the nearest child that this process is or
// descends from, of those recorded in the folders, or "". Neither a cleared
// environment nor a new session hides that. Where orphans are adopted, nor does
// the death of a parent.
func InheritedLabel(dirs ...string) string {
	var labelled, others []recorded
	for _, dir := range dirs {
		records, _ := readRecords(dir) // what cannot be read labels nothing
		for _, r := range records {
			if r.label != "" {
				labelled = append(labelled, r)
			} else {
				others = append(others, r)
			}
		}
	}
	if len(labelled) == 0 {
		return ""
	}
	// A lineage has the marks of outer children too, and those are older.
	slices.SortFunc(labelled, youngestFirst)
	for p, ok := inspect(os.Getpid()); ok && p.pid > 1; p, ok = inspect(p.parent) {
		if label := labelOf(p, labelled, others); label != "" {
			return label
		}
	}
	return ""
}

// labelOf gives an orphan that no child claims to one that could be its source, as a sweep does.
func labelOf(p process, labelled, others []recorded) string {
	lineage := lineageOf(p.pid)
	claims := func(r recorded) bool { return r.claims(p, lineage) }
	at := slices.IndexFunc(labelled, claims)
	if at < 0 && !slices.ContainsFunc(others, claims) {
		at = slices.IndexFunc(labelled, func(r recorded) bool { return r.mayHaveLeft(p) })
	}
	if at < 0 {
		return ""
	}
	return labelled[at].label
}

func youngestFirst(a, b recorded) int {
	return cmp.Or(cmp.Compare(b.child().start, a.child().start), cmp.Compare(b.child().pid, a.child().pid))
}

// child is younger than any process until it has started.
func (r recorded) child() identity {
	if len(r.kin) == 0 {
		return identity{pid: -1, start: math.MaxInt64}
	}
	return r.kin[0]
}

// claims trusts the number of a session only while it cannot be another's.
func (r recorded) claims(p process, lineage string) bool {
	return hasMark(lineage, r.mark) || p.session == r.child().pid && (r.child().alive() || !r.abandoned())
}

// mayHaveLeft reports that the child's owner has adopted a process since the child began.
func (r recorded) mayHaveLeft(p process) bool {
	if r.abandoned() {
		return slices.Contains(r.kin, p.identity)
	}
	owner, _ := inspect(r.owner.pid)
	return p.parent == owner.pid && p.session != owner.session && (len(r.kin) == 0 || r.child().before(p.identity))
}
