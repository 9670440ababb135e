package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/view/history"
)

// A Collector gathers what a report needs from a run's steps.
type Collector struct {
	story history.Story
	// dossiers has one for each item, and under nil that of the top scope.
	dossiers map[*history.Item]*dossier
	findings map[string][]job.Finding
	// reviewed gives the item in which each review was held.
	reviewed map[string]*history.Item
	usage    map[string]*HatUsage
	routes   map[route]int

	// heads holds each tree's HEAD as last seen, and firstHead the checkout's at the start.
	heads     map[string]string
	firstHead string
	// makers gives the item that a helper said it made a commit for.
	makers map[string]*history.Item

	// firstTree and lastTree are snapshots of the checkout.
	firstTree, lastTree string
	// changed is the last record that found files changed, by whomever.
	changed int
	// lastJob is the last record in which a job ended.
	lastJob int
	// origins goes by a test's name. provedHead is HEAD at the top scope's last proof that held.
	origins    map[string]origin
	provedHead string

	// required is from the last proof that listed any requirements.
	required []job.Requirement

	termChanges   []journal.TermChange
	refusedBefore *journal.Refusal
	assumed       []Assumption
}

// A route is a way that an event went. From is "" for the engine, and to for no hat.
type route struct{ from, topic, to string }

// A dossier is what is known of the work in one scope.
type dossier struct {
	checks []Check
	spans  []span
	// A gate's proof is kept apart, since it is told less than a hat's, and may find less.
	proof, gateProof *proof
	// written holds the code that its jobs changed in the checkout.
	written map[string]bool
	// edited is the last record in which an agent was found to have changed code.
	edited int
	// undone is the last record in which all of its changes were taken back.
	undone int
	// touched and touchedCode describe the changes of the job that is running.
	touched, touchedCode bool
}

// NewCollector returns one that lists all of a run. With keep above 0 it
// lists only about so many of the latest jobs and events, and so stays small.
func NewCollector(keep int) *Collector {
	return &Collector{
		story:    history.Story{Keep: keep},
		dossiers: map[*history.Item]*dossier{},
		findings: map[string][]job.Finding{},
		reviewed: map[string]*history.Item{},
		origins:  map[string]origin{},
		usage:    map[string]*HatUsage{},
		routes:   map[route]int{},
		heads:    map[string]string{},
		makers:   map[string]*history.Item{},
	}
}

// Add folds the next step.
func (c *Collector) Add(step journal.Step) {
	// These come first, because the step may end the item that its job was in.
	committed := c.noteTree(step)
	if step.Ended != nil {
		c.lastJob = step.Seq
		c.noteUsage(step)
		c.noteJob(step, committed)
	}
	c.story.Add(step)
	c.noteTerms(step)
	c.refusedBefore = cmp.Or(step.Refused, c.refusedBefore)
	for _, effect := range step.Effects {
		if e, ok := effect.(eventloop.Published); ok {
			c.routes[route{e.Source, e.Topic, e.Triggered}]++
		}
	}
}

func (c *Collector) dossier(it *history.Item) *dossier {
	if c.dossiers[it] == nil {
		c.dossiers[it] = &dossier{}
	}
	return c.dossiers[it]
}

// noteTree returns how HEAD moved since the snapshot before.
func (c *Collector) noteTree(step journal.Step) (moved span) {
	tree := step.Tree
	if tree == nil {
		return span{}
	}
	for scope, paths := range tree.Changed {
		d := c.dossier(c.story.ItemOf(scope))
		d.touched, d.touchedCode = true, d.touchedCode || slices.ContainsFunc(paths, isCode)
		if tree.Worktree == "" {
			d.addWritten(paths)
		}
	}
	if len(tree.Changed) > 0 || tree.Theirs != nil {
		c.changed = step.Seq
	}
	if tree.Worktree == "" {
		c.firstTree, c.lastTree = cmp.Or(c.firstTree, tree.Commit), tree.Commit
	}
	before, seen := c.heads[tree.Worktree]
	c.heads[tree.Worktree] = tree.Head
	if !seen && tree.Worktree == "" {
		c.firstHead = tree.Head
	}
	if !seen || before == tree.Head {
		return span{}
	}
	return span{before, tree.Head}
}

func (d *dossier) addWritten(paths []string) {
	if d.written == nil {
		d.written = map[string]bool{}
	}
	for _, path := range paths {
		d.written[path] = isCode(path)
	}
}

// isCode leaves out Markdown, so that writing a review or a progress note does
// not make an earlier check stale.
func isCode(file string) bool { return !files.IsMarkdown(file) }

func (c *Collector) noteUsage(step journal.Step) {
	hat := step.Ended.Work.Info().Hat
	if c.usage[hat] == nil {
		c.usage[hat] = &HatUsage{Hat: hat}
	}
	u := c.usage[hat]
	u.Add(step)
	u.Jobs, u.took = u.Jobs+1, u.took+step.At.Sub(step.Ended.Since)
	if _, spent := step.SpentTurn(); spent {
		u.Turns++
	}
}

func (c *Collector) noteJob(step journal.Step, committed span) {
	info := step.Ended.Work.Info()
	item := c.story.ItemOf(info.Scope)
	d := c.dossier(item)
	switch work := step.Ended.Work.(type) {
	case eventloop.StartTurn:
		// Outside git there is only the fact that something changed.
		if d.touchedCode || step.Tree == nil && step.Finished.Changed && len(c.heads) == 0 {
			d.edited = step.Seq
		}
		c.noteAssumptions(step, work)
	case eventloop.RunCommand:
		c.noteCommand(step, work, item, d.touched || committed != span{})
	case eventloop.MergeWorktree:
		c.noteMerge(work, item, committed)
	}
	for _, gate := range step.Gates {
		d.addCheck(step, job.Evidence{Kind: kindGate, Command: strings.TrimSpace(gate.Command), Exit: gate.Exit, Holds: gate.Passed, Detail: gate.Name})
		if gate.Outcome != nil {
			c.noteEvidence(step, item, *gate.Outcome)
		}
	}
	d.addSpan(committed)
	d.touched, d.touchedCode = false, false
}

// noteMerge forgets the commits of a worktree, which the merge has made anew.
func (c *Collector) noteMerge(merge eventloop.MergeWorktree, item *history.Item, merged span) {
	if around := c.dossier(item.Parent); merged != (span{}) {
		c.dossier(item).spans = nil
		around.touched, around.touchedCode = false, false
		delete(c.heads, merge.Worktree)
	}
}

func (c *Collector) noteCommand(step journal.Step, command eventloop.RunCommand, item *history.Item, wrote bool) {
	f, d := step.Finished, c.dossier(item)
	if f.Interrupted {
		return
	}
	var outcome job.Outcome
	if strings.HasPrefix(string(f.Output), "{") {
		// A user's own command may use these names for other things.
		_ = json.Unmarshal([]byte(f.Output), &outcome)
	}
	if outcome.Undone {
		d.undone = step.Seq
	}
	if outcome.OpenFindings != nil {
		c.findings[outcome.Review], c.reviewed[outcome.Review] = outcome.OpenFindings, item
	}
	if _, claimed := c.makers[outcome.Commit]; !claimed && item != nil && isHash(outcome.Commit) {
		c.makers[outcome.Commit] = item
		d.addSpan(span{to: outcome.Commit, from: outcome.Commit})
	}
	evidence := slices.DeleteFunc(outcome.Evidence, func(e job.Evidence) bool { return e.Kind == "" })
	if len(evidence) == 0 && isCheck(command, wrote) {
		evidence = []job.Evidence{{Kind: kindCommand, Command: history.CommandText(command), Exit: f.Exit, Holds: f.Exit == 0 && f.Failure == ""}}
	}
	outcome.Evidence = evidence
	d.mend(step, evidence, c.changed)
	c.noteEvidence(step, item, outcome)
}
