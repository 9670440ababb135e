package ops

import (
	"context"
	"fmt"
	"reflect"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/hooks"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

func (c Caller) continueRun(ctx context.Context, r Request, o Observer) (*Session, error) {
	run, err := c.findToContinue(r)
	if err == nil && r.Continue.Reopen != "" {
		run, err = unshelve(ctx, run)
	}
	if err != nil {
		return nil, err
	}
	lock, err := lockTree(ctx, run.Workspace, r, o)
	if err != nil {
		return nil, err
	}
	opened, err := session.Open(run.Workspace, lock, run.Run, o)
	if err != nil {
		lock.Release()
		return nil, err
	}
	opening, err := c.resumption(ctx, opened, r, o)
	if err != nil {
		opened.Close()
		lock.Release()
		return nil, err
	}
	return c.session(opened, lock, opening, o), nil
}

func (c Caller) findToContinue(r Request) (Run, error) {
	return c.findTo("continue a run", r.Continue.Run)
}

// resumption returns the record that resumes a run, with what the request changes.
func (c Caller) resumption(ctx context.Context, s *session.Session, r Request, o Observer) (journal.Record, error) {
	if s.Player.Loop == nil {
		return journal.Record{}, &history.NotBegunError{ID: s.Run.ID}
	}
	setup := &journal.Setup{Flags: r.flagsOver(s.Player.Setup.Flags), Version: c.Version}
	resumed := &eventloop.Resumed{Session: r.session(setup.Flags), Auto: r.Auto, Grants: r.Continue.Grants, Reopen: r.Continue.Reopen}
	record := journal.Record{Input: journal.Input{Resumed: resumed}, Setup: setup}
	if r.PR && setup.Flags.Pull == "" {
		return record, errPullOfOldRun
	}
	withholdTokens(s.Player.Loop.Workflow(), setup.Flags, o.Warned)
	switch over := isOver(s.Player.Loop); {
	case over && resumed.Reopen == "":
		return record, nil
	case !over && resumed.Reopen != "":
		return record, fmt.Errorf("the run %s has not completed, so it cannot be reopened. Give it the change with "+
			"`ralph emit human.guidance --loop-id %[1]s TEXT`, then: ralph run --continue --loop-id %[1]s", s.Run.ID)
	}
	if resumed.Reopen != "" {
		// A round may have moved the commit that an entry's branch begins at.
		if e := queuedAs(s.Workspace); e != nil {
			record.Base = e.From
		}
	}
	frozen := *s.Player.Setup.Sources
	changes := c.ConfigRequest(r.Config, o.Chose)
	changes.Root = s.Workspace.Home()
	workflow, err := r.Continue.workflow(s.Player.Loop.Workflow(), changes)
	if err != nil {
		return record, err
	}
	if !reflect.DeepEqual(workflow.Sources, frozen) {
		setup.Sources, resumed.Reroute = &workflow.Sources, !reflect.DeepEqual(workflow.Sources.Files, frozen.Files)
	}
	resumed.Confirm = hooks.Confirms(workflow)
	if r.hasPrompt() {
		objective, err := session.Objective(s.Workspace, workflow, r.Prompt, r.PromptFile)
		if err != nil {
			return record, err
		}
		resumed.Objective = &objective
	}
	warnOfUnreportedQuotas(workflow, setup.Flags.Reserve, o.Warned)
	if err := vet(s.Workspace, workflow, r, o.Warned); err != nil {
		return record, err
	}
	if err := checkPull(ctx, s, workflow, setup.Flags); err != nil {
		return record, err
	}
	if err := mayChooseBranch(s.Workspace, "--branch"); err != nil && r.Branch != "" {
		return record, err
	}
	if err := s.Resume(&record, r.Branch); err != nil {
		return record, fmt.Errorf("%w\nThen: %s", err, r.Continue.command(s.Run.ID))
	}
	return record, parallel.CatchUp(ctx, s.Workspace, s.Run, workflow)
}

func (c Continuation) workflow(frozen *hats.Workflow, changes config.Request) (*hats.Workflow, error) {
	if c.Reopen != "" {
		return config.Reopen(frozen, changes)
	}
	sources := frozen.Sources
	if c.files != nil {
		sources.Files = c.files
	}
	return config.Amend(sources, changes)
}

// command returns what a person would type for the continuation.
func (c Continuation) command(id string) string {
	switch {
	case c.Reopen != "":
		return "ralph run --reopen " + id + " -p TEXT"
	case c.Run != "":
		return "ralph run --continue --loop-id " + c.Run
	}
	return "ralph run --continue" + workspace.Selector(id)
}

// isOver reports that a run has an ending which nothing resumes.
func isOver(loop *eventloop.Loop) bool {
	if loop == nil {
		return false
	}
	ending := loop.Status().Ending
	return ending != nil && ending.Reason.Final()
}
