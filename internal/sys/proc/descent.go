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
	children := readChildren(dirs)
	if len(children.labelled) == 0 {
		return ""
	}
	return children.labelAmong(ancestry())
}

// StartedBy reports that this process descends from another, with no labelled child between the two.
func StartedBy(pid int, dirs ...string) bool {
	line := ancestry()
	at := slices.IndexFunc(line, func(p process) bool { return p.pid == pid })
	if at < 1 {
		return false
	}
	children := readChildren(dirs)
	children.labelled = slices.DeleteFunc(children.labelled, func(r recorded) bool { return r.child().before(line[at].identity) })
	return children.labelAmong(line[:at]) == ""
}

// ancestry lists this process, its parent, and so on.
func ancestry() (line []process) {
	for p, ok := inspect(os.Getpid()); ok && p.pid > 0; p, ok = inspect(p.parent) {
		line = append(line, p)
	}
	return line
}

type recordedChildren struct{ labelled, others []recorded }

func readChildren(dirs []string) (c recordedChildren) {
	for _, dir := range dirs {
		records, _ := readRecords(dir) // what cannot be read labels nothing
		for _, r := range records {
			if r.label != "" {
				c.labelled = append(c.labelled, r)
			} else {
				c.others = append(c.others, r)
			}
		}
	}
	// A lineage has the marks of outer children too, and those are older.
	slices.SortFunc(c.labelled, youngestFirst)
	return c
}

// labelAmong returns the label of the first process that has one. As a sweep does,
// it gives an orphan that no child claims to one that could be its source.
func (c recordedChildren) labelAmong(line []process) string {
	for _, p := range line {
		lineage := lineageOf(p.pid)
		claims := func(r recorded) bool { return r.claims(p, lineage) }
		at := slices.IndexFunc(c.labelled, claims)
		if at < 0 && !slices.ContainsFunc(c.others, claims) {
			at = slices.IndexFunc(c.labelled, func(r recorded) bool { return r.mayHaveLeft(p) })
		}
		if at >= 0 {
			return c.labelled[at].label
		}
	}
	return ""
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

// mayHaveLeft reports that the child's owner has adopted a process since the child
// began. What the owner itself has started, such as git with its hooks, is no orphan.
func (r recorded) mayHaveLeft(p process) bool {
	if r.abandoned() {
		return slices.Contains(r.kin, p.identity)
	}
	if p.parent != r.owner.pid || len(r.kin) > 0 && !r.child().before(p.identity) || !hasHandles() {
		return false
	}
	owner, alive := inspect(r.owner.pid)
	return alive && !startedByExec(p, owner.session)
}
