package parcel

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/store/journal"
)

// A story is what a run's journal tells of its files. Trees are named as the journal names them.
type story struct {
	journal.Player
	records []journal.Record
	// heads holds the HEAD that went with each record, and jobHeads with each job.
	heads    []string
	jobHeads map[int]string
	// start is the run's first HEAD, and commits all that its trees have stood on or made.
	start   string
	commits map[string]bool

	snapshots map[string]journal.Tree
	branches  map[string]string
	// top is the folder of the run's own tree, and tops maps each folder that a tree has been in to that tree.
	top  string
	tops map[string]string
	// unmerged holds the items' worktrees that are still in use.
	unmerged map[string]bool
	notes    map[string]string

	changed journal.ChangedPaths
	// theirs holds the paths that were the user's before any job changed them.
	theirs map[string]bool
	// reads holds the files that the run was told of, and specs the folders of its documents, from its root.
	reads, specs map[string]bool
	// writes holds the globs that jobs were held to, and shifts the times at which jobs were at work.
	writes map[string]bool
	shifts map[string][][2]time.Time
	// workflows lists each version that the run has had.
	workflows []*hats.Workflow
}

func newStory() *story {
	return &story{
		jobHeads: map[int]string{}, commits: map[string]bool{}, snapshots: map[string]journal.Tree{}, branches: map[string]string{},
		tops: map[string]string{}, unmerged: map[string]bool{}, notes: map[string]string{}, changed: journal.ChangedPaths{}, theirs: map[string]bool{},
		reads: map[string]bool{}, specs: map[string]bool{}, writes: map[string]bool{}, shifts: map[string][][2]time.Time{},
	}
}

func (s *story) add(step journal.Step) {
	maps.Copy(s.notes, step.Notes)
	s.changed.Add(step.Record)
	s.addTree(step.Tree)
	s.addTree(step.Checkout)
	if at := step.Stand; at != nil {
		s.branches[at.Worktree], s.tops[at.Repository] = at.Branch, at.Worktree
		if at.Worktree == "" {
			s.top = at.Repository
		}
		for _, commit := range append([]string{at.Commit}, at.Made...) {
			s.commits[commit] = true
		}
	}
	if step.Setup != nil || step.Amended != nil {
		s.addSettings()
	}
	head := s.snapshots[""].Head
	if step.Ended != nil {
		head = s.addJob(step)
	}
	s.records, s.heads = append(s.records, step.Record), append(s.heads, head)
}

func (s *story) addTree(t *journal.Tree) {
	if t == nil {
		return
	}
	if len(s.snapshots) == 0 {
		s.start = t.Head
	}
	s.snapshots[t.Worktree], s.commits[t.Head] = *t, true
	for _, name := range t.Theirs {
		s.theirs[name] = s.theirs[name] || !s.changed[name]
	}
}

func (s *story) addJob(step journal.Step) (head string) {
	job, held := step.Ended.Work.Info(), !step.Finished.Interrupted && step.Finished.Failure == ""
	var writes []string
	switch work := step.Ended.Work.(type) {
	case eventloop.OpenWorktree:
		s.unmerged[work.Worktree] = held
	case eventloop.MergeWorktree:
		s.unmerged[work.Worktree] = !held
	case eventloop.StartTurn:
		writes = append([]string{""}, work.Writes...)
	case eventloop.RunCommand:
		writes = append([]string{""}, work.Writes...)
	}
	if writes != nil {
		s.shifts[job.Worktree] = append(s.shifts[job.Worktree], [2]time.Time{step.Ended.Since, step.At})
	}
	for _, pattern := range writes {
		s.writes[pattern] = true
	}
	s.jobHeads[job.ID] = s.snapshots[job.Worktree].Head
	return s.jobHeads[job.ID]
}

func (s *story) addSettings() {
	workflow, objective := s.Loop.Workflow(), s.Loop.Run()
	if !slices.Contains(s.workflows, workflow) {
		s.workflows = append(s.workflows, workflow)
	}
	programs, scripts := parallel.BackendFiles(workflow)
	params := slices.Collect(maps.Values(workflow.Sources.Params))
	for _, name := range slices.Concat(parallel.Reads(workflow, objective), programs, scripts, params) {
		s.reads[path.Clean(name)] = path.Base(name) != "CLAUDE.local.md" // That one is the user's private notes.
	}
	for _, dir := range append(params, objective.SpecDir, workflow.Core.SpecsDir) {
		s.specs[path.Clean(dir)] = path.Clean(dir) != "."
	}
}

func (s *story) began() time.Time { return s.records[0].At }

func (s *story) ended() bool { return s.Loop.Status().Ending != nil }

// atWork reports that a turn or a command was running in a tree at a time.
func (s *story) atWork(tree string, at time.Time) bool {
	const tick = 10 * time.Millisecond // of the clock that stamps files
	return slices.ContainsFunc(s.shifts[tree], func(shift [2]time.Time) bool { return at.After(shift[0].Add(-tick)) && at.Before(shift[1]) })
}

// itemName ends the names of an item's branch and folder.
func itemName(scope string) string { return strings.TrimRight(path.Base(scope), "-") }
