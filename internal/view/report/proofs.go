package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/view/history"
)

// A proof is what the latest one in a scope listed.
type proof struct {
	job.Outcome
	evidence job.Evidence
	seq      int
}

// An origin is where a test was first proved: in an item, or else in the commits of a span.
type origin struct {
	item *history.Item
	span span
}

// A Requirement is one of the spec's, with the commits that brought its tests.
type Requirement struct {
	job.Requirement
	Commits []git.Commit `json:"commits"`
}

// noteEvidence files what one job showed.
func (c *Collector) noteEvidence(step journal.Step, item *history.Item, outcome job.Outcome) {
	d := c.dossier(item)
	for _, e := range outcome.Evidence {
		if !slices.Contains([]job.Level{job.Proved, job.Preserved, job.Unproved}, e.Level) {
			e.Level = ""
		}
		if (Check{Evidence: e}).isProof() {
			if (item == nil || e.Whole) && c.onlyPreserves() {
				e.Expected = job.Preserved
			}
			c.noteProof(step, item, &proof{outcome, e, step.Seq})
		}
		d.addCheck(step, e)
		if e.Whole && item != nil {
			c.dossier(nil).addCheck(step, e)
		}
	}
}

func (c *Collector) noteProof(step journal.Step, item *history.Item, p *proof) {
	if d := c.dossier(item); len(step.Gates) > 0 {
		d.gateProof = p
	} else {
		d.proof = p
	}
	if len(p.Requirements) > 0 {
		c.required = p.Requirements
	}
	c.noteOrigins(c.heads[step.Ended.Work.Info().Worktree], item, p)
}

// Conclude takes in a proof of the run's branch that was made after the job which
// ended in a record, unless the run has gone on since. Head is the commit that was proved.
func (c *Collector) Conclude(outcome job.Outcome, head string, after int) {
	if after != c.lastJob {
		return
	}
	d := c.dossier(nil)
	if c.heads[""] != head {
		d.addSpan(span{c.heads[""], head})
		c.heads[""] = head
	}
	// The run's own proof may have stood for it.
	if len(outcome.Evidence) == 0 || outcome.Evidence[0].Whole {
		return
	}
	check := Check{Evidence: outcome.Evidence[0], Times: 1, seq: after + 1}
	if !check.Holds {
		d.checks = slices.DeleteFunc(d.checks, Check.isProof)
	}
	d.checks, d.proof = append(d.checks, check), &proof{outcome, check.Evidence, check.seq}
	if len(outcome.Requirements) > 0 {
		c.required = outcome.Requirements
	}
	c.noteOrigins(head, nil, d.proof)
}

// onlyPreserves reports that the plan said of every task that it adds no behaviour.
func (c *Collector) onlyPreserves() (found bool) {
	for item, d := range c.dossiers {
		if item != nil && d.stands(d.proof) && !d.proof.evidence.Whole {
			if found = true; d.proof.evidence.Expected != job.Preserved {
				return false
			}
		}
	}
	return found
}

func (d *dossier) stands(p *proof) bool { return p != nil && p.seq > d.undone }

func (c *Collector) noteOrigins(head string, item *history.Item, p *proof) {
	if !p.evidence.Holds {
		return
	}
	from := origin{item: item}
	if item == nil {
		from.span = span{cmp.Or(c.provedHead, c.firstHead), head}
		c.provedHead = from.span.to
	}
	tests := slices.Clone(p.evidence.Tests)
	for _, r := range p.Requirements {
		// The whole also lists old tests, which none of this run's commits brought.
		if item != nil && !p.evidence.Whole {
			tests = append(tests, r.Tests...)
		}
	}
	for _, test := range tests {
		if _, known := c.origins[test]; !known {
			c.origins[test] = from
		}
	}
}

// proofs returns those of the work that was not set aside, oldest first.
func (c *Collector) proofs() (all []*proof) {
	for _, d := range c.dossiers {
		for _, p := range []*proof{d.proof, d.gateProof} {
			if d.stands(p) {
				all = append(all, p)
			}
		}
	}
	slices.SortFunc(all, func(a, b *proof) int { return cmp.Compare(a.seq, b.seq) })
	return all
}

func (c *Collector) testChanges() []job.TestChange {
	all := []job.TestChange{}
	for _, p := range c.proofs() {
		for _, change := range p.TestChanges {
			all = append(slices.DeleteFunc(all, func(o job.TestChange) bool { return o.Name == change.Name && o.File == change.File }), change)
		}
	}
	return all
}

// named gathers one list of tests that would still pass, but for those of which a later proof says otherwise.
func (c *Collector) named(list func(*proof) []string) []string {
	all := []string{}
	for _, p := range c.proofs() {
		for _, change := range p.TestChanges {
			all = slices.DeleteFunc(all, func(name string) bool { return isChangeTo(name, change) })
		}
		all = append(all, list(p)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// isChangeTo takes a file, or a test as GROUP::NAME with the blocks and cases around that name.
func isChangeTo(noted string, change job.TestChange) bool {
	group, test, grouped := strings.Cut(noted, "::")
	switch {
	case change.Name == change.File:
		return group == change.File
	case !grouped:
		test = noted
	case change.File != "" && path.Ext(group) == path.Ext(change.File) && group != change.File:
		return false
	}
	bare, _, _ := strings.Cut(test, "[")
	return strings.Contains("/"+test+"/", "/"+change.Name+"/") || strings.HasSuffix("/"+bare, "/"+change.Name) || strings.ReplaceAll(bare, "/", " ") == change.Name
}

func (c *Collector) survivors() []job.Survivor {
	all := []job.Survivor{}
	for _, p := range c.proofs() {
		for _, s := range p.Survivors {
			// Later tasks move lines, so a line's number does not tell one from another.
			all = append(slices.DeleteFunc(all, func(o job.Survivor) bool { o.Line = s.Line; return o == s }), s)
		}
	}
	return all
}

func (j judge) requirements() []Requirement {
	all := []Requirement{}
	for _, r := range j.required {
		all = append(all, Requirement{r, j.commitsBringing(r.Tests)})
	}
	return all
}

func (j judge) commitsBringing(tests []string) []git.Commit {
	commits := []git.Commit{}
	for _, test := range tests {
		var found []git.Commit
		if from := j.origins[test]; from.item != nil {
			found = j.commitsOf(from.item)
		} else if from.span.from != from.span.to {
			found = j.log.within(from.span)
		}
		for _, c := range found {
			if !slices.ContainsFunc(commits, func(o git.Commit) bool { return o.Hash == c.Hash }) {
				commits = append(commits, c)
			}
		}
	}
	return commits
}

func (c *Collector) noteTerms(step journal.Step) {
	for _, change := range step.Terms {
		c.termChanges = append(slices.DeleteFunc(c.termChanges, func(o journal.TermChange) bool {
			return o.File == change.File && (o.Status == change.Status || o.Status == journal.Committed && change.Status == journal.Undone)
		}), change)
	}
}
