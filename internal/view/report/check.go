package report

import (
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Check is the latest of the times that one command gave one result.
type Check struct {
	job.Evidence
	Hat string `json:"hat"`
	// Job is the number to give `ralph logs --job`. The proof of a branch, after its run, has no Hat and no Job.
	Job   int `json:"job"`
	Times int `json:"times"`

	seq int
	// gated reports that a gate made it, on the events of Hat.
	gated bool
	// mended marks a failure whose cause is gone, though nothing repeated this very check.
	mended bool
}

// The kinds of evidence that no helper reports.
const (
	kindGate    = "gate"
	kindCommand = "command"
)

// judges reports whether a check is of finished work, and not one that comes before the work.
func (c Check) judges() bool { return c.Kind != "baseline" && c.Kind != "red" }

// proves is like judges, but also leaves out checks that read the code and never run it.
func (c Check) proves() bool { return c.judges() && c.Kind != "contracts" && c.Kind != "stubs" }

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

func (c Check) worth() int {
	worth := slices.Index([]job.Level{job.Preserved, job.Proved}, c.Level)
	if c.suffices() {
		worth++
	}
	return worth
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

// repeats keeps apart two proofs that hold but were asked for by different hats, as their levels may differ.
func (c Check) repeats(other Check) bool {
	apart := c.isProof() && c.Holds && other.Holds && (c.Hat != other.Hat || c.gated != other.gated)
	return c.Kind == other.Kind && c.Command == other.Command && !apart
}

// replaces adds to what it repeats the same hat's proof that refused before it ran any
// tests. The cure for that, such as a commit, need change no file.
func (c Check) replaces(earlier Check) bool {
	ranNothing := earlier.isProof() && earlier.Command == ""
	return c.repeats(earlier) || ranNothing && c.isProof() && c.Hat == earlier.Hat && c.gated == earlier.gated
}

// mend acts on a command whose checks all held. That answers a failure in work that
// was set aside since, and one of the same hat's unless it looked at the same files
// with another command.
func (d *dossier) mend(step journal.Step, passed []job.Evidence, changed int) {
	if !slices.ContainsFunc(passed, func(e job.Evidence) bool { return Check{Evidence: e}.proves() }) ||
		slices.ContainsFunc(passed, func(e job.Evidence) bool { return !e.Holds }) {
		return
	}
	for i, c := range d.checks {
		again := c.seq < changed || slices.ContainsFunc(passed, func(e job.Evidence) bool { return e.Command == c.Command })
		if !c.Holds && (c.seq < d.undone || c.Hat == step.Ended.Work.Info().Hat && !c.gated && again) {
			d.checks[i].mended = true
		}
	}
}

func (d *dossier) addCheck(step journal.Step, e job.Evidence) {
	// Commands that differ each time must not fill the memory of a long run.
	const most = 100
	check := Check{Evidence: e, Hat: step.Ended.Work.Info().Hat, Job: step.Finished.Job, Times: 1, seq: step.Seq, gated: len(step.Gates) > 0}
	if at := slices.IndexFunc(d.checks, func(c Check) bool { return c.repeats(check) && c.Holds == check.Holds }); at >= 0 {
		check.Times += d.checks[at].Times
		d.checks = slices.Delete(d.checks, at, at+1)
	}
	d.checks = append(lists.Last(d.checks, most), check)
}

// isCheck reports whether the exit status of a command that printed no evidence is evidence.
func isCheck(command eventloop.RunCommand, wrote bool) bool {
	if command.Check != nil {
		return *command.Check
	}
	return looksLikeCheck(command, wrote)
}
