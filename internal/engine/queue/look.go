package queue

import (
	"errors"
	"os"

	"github.com/ralph/ralph/eventloop"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// Read returns a checkout's queue as it now is. It writes nothing.
func Read(checkout *workspace.Workspace) (*stored.Queue, error) {
	q, err := stored.Of(checkout).Read()
	if err == nil {
		Refresh(checkout, q)
	}
	return q, err
}

// Edit changes that, and stores it.
func Edit(checkout *workspace.Workspace, change func(*stored.Queue) error) error {
	return stored.Of(checkout).Update(func(q *stored.Queue) error {
		Refresh(checkout, q)
		return change(q)
	})
}

// Refresh brings each entry up to what has happened to it: a KILL, an answer, or
// a person's going on with its run by hand. It replays only journals that have changed.
func Refresh(checkout *workspace.Workspace, q *stored.Queue) {
	store := stored.Of(checkout)
	for i := range q.Entries {
		e := &q.Entries[i]
		if e.Away != nil {
			lookAway(checkout, e)
			continue
		}
		if e.State == stored.Running && store.Worker(e.ID).Taken() {
			continue
		}
		killed := e.State == stored.Running
		if killed {
			e.State, e.Reason = stored.Queued, history.Killed().Detail
		}
		if e.Run == "" {
			continue
		}
		w, run := checkout.ParallelRun(e.ID, e.Run)
		answered := e.State == stored.Waiting && len(run.Inbox().Messages()) > 0
		switch length := lengthOf(run); {
		case length == 0, length == e.Seen && !killed && !answered:
		case w.IsRunning(run.ID):
			e.State, e.Reason, e.Copy = stored.Running, "it was continued by hand", true
		default:
			Look(checkout, e)
		}
	}
}

// lookAway leaves an entry as its worker last told of it, but for an answer that is on its way, or has just been taken.
func lookAway(checkout *workspace.Workspace, e *stored.Entry) {
	if e.State != stored.Waiting {
		return
	}
	if _, run := checkout.ParallelRun(e.ID, e.Run); len(run.Inbox().Messages()) > 0 || !Judged(checkout, *e) {
		Look(checkout, e)
	}
}

// Judged reports that an entry's state was worked out from its run's journal as that now is.
func Judged(checkout *workspace.Workspace, e stored.Entry) bool { return e.Seen == seenOf(checkout, e) }

// Arrive carries that over to another clone, where the journal has other paths and so another length.
func Arrive(checkout *workspace.Workspace, e *stored.Entry, judged bool) {
	if e.Seen = 0; judged {
		e.Seen = seenOf(checkout, *e)
	}
}

func seenOf(checkout *workspace.Workspace, e stored.Entry) int64 {
	_, run := checkout.ParallelRun(e.ID, e.Run)
	return lengthOf(run)
}

func lengthOf(run workspace.Run) int64 {
	info, err := os.Stat(run.Journal())
	if err != nil {
		return 0
	}
	return info.Size()
}

// Look judges an entry by its run's journal.
func Look(checkout *workspace.Workspace, e *stored.Entry) {
	w, run := checkout.ParallelRun(e.ID, e.Run)
	length, retry := lengthOf(run), e.Retry
	past, err := history.Load(w, run, nil)
	switch _, notBegun := errors.AsType[*history.NotBegunError](err); {
	case notBegun:
		Judge(e, Progress{})
	case err != nil:
		Fail(e, err.Error())
	default:
		Judge(e, progressOf(past))
	}
	if retry && length == e.Seen {
		// The failure is the one that a person has already seen.
		e.State, e.Reason, e.Retry = stored.Queued, "", true
	}
	e.Seen, e.Copy = length, true
}

func progressOf(past *history.Run) Progress {
	status, limit := past.Core(), past.Loop.Workflow().Loop.MaxCostUSD
	p := Progress{Ending: status.Ending, CostUSD: past.Totals.CostUSD, Unpriced: past.Totals.Unpriced, OverBudget: limit > 0 && status.CostUSD >= limit}
	if p.Ending != nil && p.Ending.Reason == eventloop.Waiting && len(status.Questions) > 0 {
		p.Question, p.Answer = status.Questions[0].Text, history.AnswerCommand(status.Questions[0], workspace.Selector(past.ID))
	}
	return p
}
