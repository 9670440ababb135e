package cases

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/journal"
)

// FromJournal gives a case that repeats a real run, and the workflow that the
// run began with.
func FromJournal(path string) (*Draft, *hats.Workflow, error) {
	var player journal.Player
	var steps []journal.Step
	var first *hats.Workflow
	_, err := player.Replay(path, func(s journal.Step) {
		steps = append(steps, s)
		if first == nil {
			first = player.Loop.Workflow()
		}
	})
	if err != nil {
		return nil, nil, err
	}
	if first == nil {
		return nil, nil, errors.New("the journal is empty")
	}
	r := &converter{Draft: &Draft{Name: "run " + steps[0].Started.Run.ID}, log: newLog(), w: first, timed: slices.ContainsFunc(steps, hangsOnTime)}
	r.repeats = anyRepeat(steps)
	for _, s := range steps {
		r.convert(s)
	}
	for _, e := range r.entries {
		if e.Refusal == "" {
			r.Expect.Trace = append(r.Expect.Trace, e.name())
		}
	}
	r.endAs(player.Loop.Status().Ending)
	return r.Draft, first, nil
}

func hangsOnTime(s journal.Step) bool {
	return s.Finished != nil && s.Finished.Trouble != nil || endsAs(s, eventloop.MaxRuntime)
}

func endsAs(s journal.Step, reason eventloop.Reason) bool {
	return slices.ContainsFunc(s.Effects, func(e eventloop.Effect) bool {
		end, ok := e.(eventloop.End)
		return ok && end.Reason == reason
	})
}

func anyRepeat(steps []journal.Step) bool {
	said := map[string]bool{}
	for _, s := range steps {
		if f := s.Finished; f != nil && f.Gist != "" {
			if said[f.Gist] {
				return true
			}
			said[f.Gist] = true
		}
	}
	return false
}

// A converter turns the records of a journal into the steps of a case.
type converter struct {
	*Draft
	log
	w *hats.Workflow
	// timed keeps how long each job took, and last is the time of the record before.
	timed bool
	last  time.Time
	// repeats keeps the code that each turn left, since something was said twice.
	repeats bool
}

func (c *converter) convert(s journal.Step) {
	// A case has no time of day, so a stop stands in for --until.
	if s.Finished != nil && endsAs(s, eventloop.Deadline) {
		c.add(stop, draftStop{Ending: eventloop.Deadline})
	}
	switch {
	case s.Started != nil:
		c.settings = settingsOf(s.Setup, s.Started.Session)
		run := s.Started.Run
		c.Prompt, c.PromptPath, c.SpecDir, c.RunID = run.Prompt, run.PromptPath, run.SpecDir, run.ID
		if run.Auto {
			c.Auto = &run.Auto
		}
		c.Guidance = s.Started.Guidance
	case s.Resumed != nil:
		again := settingsOf(s.Setup, s.Resumed.Session)
		again.Auto, again.Grant, again.Reopen = s.Resumed.Auto, s.Resumed.Grants, s.Resumed.Reopen
		if run := s.Resumed.Objective; run != nil {
			again.Prompt, again.PromptPath, again.SpecDir = run.Prompt, run.PromptPath, run.SpecDir
		}
		c.add(resume, again)
	case s.Finished != nil:
		c.addReply(s.Finished.Job, c.finished(s))
	case s.Answer != nil && s.Answer.Choice == "":
		c.addReply(s.Answer.Question, draftReply{Response: s.Answer.Text})
	case s.Answer != nil:
		c.addReply(s.Answer.Question, draftReply{Choice: s.Answer.Choice, Text: s.Answer.Text})
	case s.Amended != nil && s.Amended.Guidance != "":
		c.add(guidance, s.Amended.Guidance)
	case s.Guidance != nil:
		c.add(guidance, s.Guidance.Text)
	case s.Withdrawn != nil && s.Withdrawn.Question == "":
		c.add(withdraw, s.Withdrawn.Text)
	case s.Injected != nil:
		c.add(inject, eventData(s.Injected.Event))
	case s.Stop != nil:
		c.add(stop, draftStop{s.Stop.Reason, s.Stop.Hat, s.Stop.Now})
	case s.Pause != nil:
		c.add(pause, !s.Pause.Off)
	}
	c.last = s.At
	for _, effect := range s.Effects {
		c.observe(effect)
	}
}

func settingsOf(setup *journal.Setup, session eventloop.Session) settings {
	s := flagsOf(cmp.Or(cmp.Or(setup, &journal.Setup{}).Sources, &hats.Sources{}))
	s.Step, s.Installed = session.Step, session.Installed
	return s
}

// flagsOf keeps the params and overrides that a workflow was loaded with.
func flagsOf(sources *hats.Sources) settings {
	s := settings{Params: sources.Params, Set: map[string]string{}}
	for _, o := range sources.Overrides {
		if !strings.HasPrefix(o.Key, "event_loop.prompt") {
			s.Set[o.Key] = o.Value
		}
	}
	return s
}

func (c *converter) addReply(id int, reply draftReply) {
	at := slices.IndexFunc(c.requests, func(q request) bool { return q.id == id })
	c.add(c.requests[at].actors()[0].String(), reply)
	c.requests = slices.Delete(c.requests, at, at+1)
}

func (c *converter) finished(s journal.Step) draftReply {
	f := s.Finished
	reply := draftReply{Exit: f.Exit, Fail: f.Failure, Instant: f.Instant, Interrupted: f.Interrupted, OpenTasks: f.OpenTasks, Cost: f.CostUSD}
	_, isTurn := s.Ended.Work.(eventloop.StartTurn)
	_, isCommand := s.Ended.Work.(eventloop.RunCommand)
	if c.repeats {
		reply.Code = f.Code
	}
	if f.Changed != (isTurn || isCommand) {
		reply.Changed = &f.Changed
	}
	if !isCommand {
		reply.Exit = 0
	} else if f.Output != "" {
		reply.Output = new(f.Output.Value())
	}
	if f.LastLine == c.w.Loop.CompletionPromise {
		reply.Say = f.LastLine
	}
	for _, e := range f.Events {
		if e.WaveID != "" {
			reply.Wave = append(reply.Wave, eventData(e))
		} else {
			reply.Emit = append(reply.Emit, eventData(e))
		}
	}
	if c.timed {
		reply.Seconds = max(0, s.At.Sub(c.last).Seconds())
	}
	if t := f.Trouble; t != nil {
		reply.Trouble = &draftTrouble{Class: t.Class, Message: t.Message, Stated: t.Stated}
		if !t.Until.IsZero() {
			reply.Trouble.Retry = max(time.Millisecond, t.Until.Sub(s.At)).Seconds()
		}
	}
	return reply
}
