// Package rewind puts a run and its working tree back to the end of an
// iteration, and keeps all that came later. The caller holds the lock.
//
// The journal is replaced last. Until then the run is marked as rewinding, and
// every step may be repeated, so a rewind that was killed is simply run again.
package rewind

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// A Proposal says what a rewind would do.
type Proposal struct {
	Iteration int
	// Hat took that turn. It is "" for iteration 0, which is the start.
	Hat string
	// Turns, CostUSD and Guidance came later, and will be no part of the run.
	Turns    int
	CostUSD  float64
	Guidance []string
	// Revived is earlier guidance that was withdrawn later.
	Revived []string
	// Paths lists the files that differ from how they were.
	Paths []string
	// Commits will leave the branch. There are none if OtherBranch is set,
	// which says that the branch is no longer checked out, and stays as it is.
	Commits     []git.Commit
	OtherBranch bool

	workspace *workspace.Workspace
	run       workspace.Run
	// stand is the last that the run had. It stays if the branch is not moved back.
	stand *journal.Stand
	// last is the last record to keep, and lastJob the highest job that had ended by it.
	last, lastJob int
	// snapshots holds each tree's last snapshot by then.
	snapshots map[string]string
	// worktrees are those of the items that were not yet merged, oldest first.
	worktrees []eventloop.OpenWorktree
	settings  hats.Worktree
	// notes holds the hash, at that record, of every scratchpad or task file that the run has seen.
	notes   map[string]string
	changed journal.ChangedPaths
}

// Prepare works out the rewind to the end of an iteration. It changes nothing.
func Prepare(w *workspace.Workspace, run workspace.Run, iteration int) (*Proposal, error) {
	if unfinished := run.Rewinding(); unfinished != nil && unfinished.Iteration != iteration {
		return nil, unfinished
	}
	p := &Proposal{Iteration: iteration, workspace: w, run: run, snapshots: map[string]string{}, notes: map[string]string{}, changed: journal.ChangedPaths{}}
	var player journal.Player
	if _, err := player.Replay(run.Journal(), p.add); err != nil {
		return nil, err
	}
	switch {
	case player.Loop == nil:
		return nil, errors.New("the run never began, so there is nothing to rewind")
	case p.last == 0:
		return nil, fmt.Errorf("the run has no finished iteration %d; give 0 (the start) to %d, as `ralph loops history` lists them",
			iteration, player.Loop.Status().Iterations)
	case w.Repo == nil || p.snapshots[""] == "":
		return nil, fmt.Errorf("there is no snapshot of iteration %d to go back to, because the run was working outside git", iteration)
	}
	p.settings = player.Loop.Workflow().Worktree
	return p, p.compare()
}

// goesBack tells which files the rewind puts back. The snapshots of a run that has moved
// say nothing of this clone's own.
func (p *Proposal) goesBack() func(path string) bool {
	lacking, moved := p.run.Moved()
	return func(path string) bool { return !moved || p.changed[path] && !slices.Contains(lacking, path) }
}

func (p *Proposal) add(step journal.Step) {
	p.changed.Add(step.Record)
	if p.last > 0 {
		p.addLater(step)
		return
	}
	maps.Copy(p.notes, step.Notes)
	if step.Tree != nil {
		p.snapshots[step.Tree.Worktree] = step.Tree.Commit
	}
	if step.Checkout != nil {
		p.snapshots[""] = step.Checkout.Commit
	}
	if step.Ended != nil {
		p.lastJob = max(p.lastJob, step.Finished.Job)
		p.trackWorktree(step)
	}
	if turn, spent := step.SpentTurn(); spent && turn.Iteration == p.Iteration || p.Iteration == 0 {
		p.last, p.Hat = step.Seq, turn.Hat
	}
}

func (p *Proposal) trackWorktree(step journal.Step) {
	if step.Finished.Interrupted || step.Finished.Failure != "" {
		return
	}
	switch work := step.Ended.Work.(type) {
	case eventloop.OpenWorktree:
		p.worktrees = append(p.worktrees, work)
	case eventloop.MergeWorktree:
		p.worktrees = slices.DeleteFunc(p.worktrees, func(open eventloop.OpenWorktree) bool { return open.Worktree == work.Worktree })
	}
}

func (p *Proposal) addLater(step journal.Step) {
	for name := range step.Notes {
		if _, known := p.notes[name]; !known {
			p.notes[name] = ""
		}
	}
	if _, spent := step.SpentTurn(); spent {
		p.Turns++
	}
	if step.Finished != nil {
		p.CostUSD += step.Finished.CostUSD
	}
	if step.Amended != nil {
		p.Guidance = append(p.Guidance, step.Amended.Guidance)
	}
	if step.Stand != nil && step.Stand.Worktree == "" {
		p.stand = step.Stand
	}
	if step.Guidance != nil {
		p.Guidance = append(p.Guidance, step.Guidance.Text)
	}
	if w := step.Withdrawn; w != nil && w.Question == "" && !slices.Contains(p.Guidance, w.Text) {
		p.Revived = append(p.Revived, w.Text)
	}
}

func (p *Proposal) compare() error {
	repo := p.workspace.Repo
	then, err := repo.LoadSnapshot(p.snapshots[""])
	if err != nil {
		return fmt.Errorf("the snapshot of iteration %d cannot be read; were the refs under %s deleted? %w", p.Iteration, p.run.Refs(), err)
	}
	now, err := repo.Capture(then.Commit)
	if err != nil {
		return err
	}
	committed, err := repo.ChangedPaths(then.Head, now.Head)
	if err != nil {
		return err
	}
	ours := p.goesBack()
	p.Paths = slices.DeleteFunc(now.Changed, func(path string) bool { return !ours(path) && !slices.Contains(committed, path) })
	p.OtherBranch = now.Branch != then.Branch
	if p.OtherBranch && p.stand != nil && p.stand.Branch == now.Branch {
		p.stand = &journal.Stand{Repository: repo.Top, Branch: now.Branch, Commit: now.Head}
	} else {
		p.stand = nil
	}
	if !p.OtherBranch {
		p.Commits, err = repo.Log(now.Head, then.Head)
	}
	return err
}
