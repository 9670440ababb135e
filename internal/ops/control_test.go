package ops_test

import (
	"errors"
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/view/history"
)

func TestPauseResumeAndStop(t *testing.T) {
	p, ctx := newProject(t), t.Context()
	child := p.live(ops.Request{Prompt: "HOLD"})
	run := *child.Run
	equal(t, testkit.Must(run.Resume(ctx)), ops.Resumed{})
	equal(t, testkit.Must(run.Pause(ctx)), false)
	equal(t, testkit.Must(run.Pause(ctx)), true)
	equal(t, testkit.Must(run.Resume(ctx)), ops.Resumed{Unpaused: true})
	equal(t, testkit.Must(run.Steer("Use oak")).To, ops.ToLiveRun)
	equal(t, testkit.Must(p.Runs(false))[0].HoldsCheckout, true)

	equal(t, testkit.Must(run.Stop(ctx, false)), ops.Stopped{})
	refused(t, errOf(run.Resume(ctx)), "the run is stopping")
	equal(t, testkit.Must(run.Stop(ctx, true)), ops.Stopped{Reason: eventloop.Stopped, Next: "ralph run --continue"})
	equal(t, child.Wait(), 1)
	for _, err := range []error{errOf(run.Pause(ctx)), errOf(run.Resume(ctx)), errOf(run.Stop(ctx, true))} {
		if _, notLive := errors.AsType[*ops.NotLiveError](err); !notLive {
			t.Errorf("the error is %v, want that the run is not live", err)
		}
	}
}

func TestRetryAndResumeLiftTheSameWait(t *testing.T) {
	for name, lift := range map[string]func(*testing.T, ops.Run){
		"retry":  func(t *testing.T, run ops.Run) { equal(t, testkit.Must(run.Retry(t.Context())).To, ops.ToLiveRun) },
		"resume": func(t *testing.T, run ops.Run) { equal(t, testkit.Must(run.Resume(t.Context())).Backend, "custom") },
	} {
		t.Run(name, func(t *testing.T) {
			child := newProject(t).live(ops.Request{Prompt: "QUOTA", Auto: new(true)})
			await(t, *child.Run, history.Waiting)
			lift(t, *child.Run)
			equal(t, status(*child.Run).WakeAt, nil)
			equal(t, child.Wait(), 0)
			refused(t, errOf(child.Run.Retry(t.Context())), "the run is over")
		})
	}
}

func TestAnAnswerReachesItsQuestionOnceOrNever(t *testing.T) {
	p := newProject(t)
	run := p.asking()
	first := replay(t, run, nil).Core().Questions[0].ID
	unfit, ok := errors.AsType[*ops.UnfitError](errOf(run.Answer(ops.Reply{Words: []string{"maybe"}})))
	if !ok || unfit.Question.Text != "Ship it?" {
		t.Fatalf("an unfit answer gave %v", unfit)
	}
	refused(t, errOf(run.Answer(ops.Reply{Item: "roof", Words: []string{"1"}})), "no question is open")

	reply := ops.Reply{Question: first, Words: []string{"REDO", "in", "oak"}}
	equal(t, testkit.Must(run.Answer(reply)).To, ops.ToStoppedRun)
	equal(t, *run.Inbox().Messages()[0].Answer, eventloop.Answer{Question: first, Choice: "redo", Text: "in oak"})
	equal(t, errors.Is(errOf(run.Answer(reply)), ops.ErrAnswered), true)

	// The same question is asked again, and a late reply is not for that.
	p.drive(continued(run), eventloop.Waiting)
	equal(t, errors.Is(errOf(run.Answer(reply)), ops.ErrAnswered), true)
	testkit.Must(run.Answer(ops.Reply{Words: []string{"1"}}))
	p.drive(continued(run), eventloop.Completed)
}

func TestResumeNamesAnOpenQuestion(t *testing.T) {
	child := newProject(t).live(ops.Request{Prompt: "Build", Wait: new(true)})
	await(t, *child.Run, history.Waiting)
	question := testkit.Must(child.Run.Resume(t.Context())).Question
	equal(t, testkit.Must(child.Run.Answer(ops.Reply{Question: question.ID, Words: []string{"approved"}})).To, ops.ToLiveRun)
	equal(t, child.Wait(), 0)
}
