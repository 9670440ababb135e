package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/plain"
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

// critical is the severity of a finding that no verified work has open.
const critical = "CRITICAL"

const (
	changedSince = "an agent changed files after the last check"
	unchecked    = "ralph ran no check of the finished work"
)

// mark judges work that ended well, by the checks that saw its last code.
func (t *Task) mark() {
	latest := t.latestChecks()
	t.Level = t.levelBy(latest)
	if t.Mark, t.Note = t.markBy(latest); t.Mark == Verified && t.critical != nil {
		t.Mark, t.Note = Unverified, fmt.Sprintf("the %s finding %s of %s is open", critical, t.critical.ID, t.critical.Review)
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
	case checked && slices.ContainsFunc(t.Tasks, func(part Task) bool { return part.Mark == Failed || part.Mark == Blocked }):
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

// bestProof picks among proofs of the same code, of which one may have been told more than another.
func bestProof(checks []Check) (best Check, found bool) {
	for _, c := range checks {
		if c.isProof() && (!found || c.worth() >= best.worth()) {
			best, found = c, true
		}
	}
	return best, found
}

func (c Check) worth() int {
	worth := slices.Index([]job.Level{job.Preserved, job.Proved}, c.Level)
	if c.suffices() {
		worth++
	}
	return worth
}

// isProof asks for a level too, since a user's own evidence may be of any kind.
func (c Check) isProof() bool { return c.Kind == job.ProofKind && c.Level != "" }

func (c Check) suffices() bool {
	return c.Holds && (c.Level == job.Proved || c.Level == job.Preserved && c.Expected == job.Preserved)
}

// refuses leaves out a proof that found no way to run the tests, and so no fault.
func (c Check) refuses() bool {
	const noTests = 3
	return !c.Holds && (!c.isProof() || c.Exit != noTests)
}

func (c Check) name() string {
	if c.isProof() {
		return plain.Line("the proof"+after(", as ", c.Detail), titleWidth)
	}
	return plain.Line(cmp.Or(c.Command, c.Kind), titleWidth)
}
