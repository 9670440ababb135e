package report

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
)

// A Mark is the verdict on a task.
type Mark string

// The marks.
const (
	Verified   Mark = "verified"
	Unverified Mark = "unverified"
	Failed     Mark = "failed"
	Blocked    Mark = "blocked"
)

const (
	changedSince = "an agent changed files after the last check"
	unchecked    = "ralph ran no check of the finished work"
)

// mark judges work that ended well, by the checks that saw its last code.
func (t *Task) mark() {
	latest := t.latestChecks()
	t.Level = t.levelBy(latest)
	if t.Mark, t.Note = t.markBy(latest); t.Mark == Verified && t.critical != nil {
		t.Mark, t.Note = Unverified, t.critical.objection()
	}
}

// breachIn says which of the terms the commits held in an agent's version when the run ended, or is "".
func breachIn(changes []journal.TermChange) string {
	if at := slices.IndexFunc(changes, func(c journal.TermChange) bool { return c.Status == journal.Committed }); at >= 0 {
		return "the run left an agent's change to " + changes[at].File + " in its commits"
	}
	return ""
}

func (t *Task) latestChecks() (latest []Check) {
	for _, c := range t.Checks {
		if c.judges() && c.seq > t.edited && !c.mended {
			latest = append(slices.DeleteFunc(latest, c.replaces), c)
		}
	}
	return latest
}

func (t *Task) markBy(latest []Check) (Mark, string) {
	best, hasProof := bestProof(latest)
	checked := slices.ContainsFunc(latest, Check.proves)
	failing := slices.IndexFunc(latest, Check.refuses)
	switch {
	case failing >= 0 && latest[failing].Job == 0:
		return Unverified, "the proof of its branch does not hold: " + latest[failing].Detail
	case failing >= 0:
		return Unverified, "it ended although a check had failed: " + latest[failing].name()
	case checked && slices.ContainsFunc(t.Tasks, Task.notDone):
		return Unverified, "its checks pass, but not all of its tasks were done"
	case hasProof && best.suffices():
		return Verified, ""
	case hasProof && best.Level == job.Preserved:
		return Unverified, "nothing broke, but no test shows anything new"
	case hasProof:
		return Unverified, cmp.Or(best.Detail, "its tests do not show that it works")
	// Where there is a proof, no lesser check stands in for it.
	case slices.ContainsFunc(t.Checks, Check.isProof):
		return Unverified, "an agent changed files after the last proof"
	case checked && t.Level == "":
		return Verified, ""
	case len(t.Tasks) > 0:
		return t.markByParts()
	case slices.ContainsFunc(t.Checks, Check.proves):
		return Unverified, changedSince
	}
	return Unverified, unchecked
}

func (t *Task) markByParts() (Mark, string) {
	switch {
	case slices.ContainsFunc(t.Tasks, func(part Task) bool { return part.Mark != Verified }):
		return Unverified, "no check covers the whole, and some of its tasks have no proof"
	case t.editedOutside == t.edited && t.edited > 0:
		return Unverified, changedSince
	}
	return Verified, "by the checks of each task"
}

// levelBy gives the level of the work's own proof, or else sums up those of its tasks.
func (t *Task) levelBy(latest []Check) job.Level {
	if best, found := bestProof(latest); found {
		return best.Level
	}
	if slices.ContainsFunc(t.Checks, Check.isProof) {
		return job.Unproved
	}
	for _, level := range []job.Level{job.Unproved, job.Proved, job.Preserved} {
		if slices.ContainsFunc(t.Tasks, func(part Task) bool { return part.Level == level }) {
			return level
		}
	}
	return ""
}
