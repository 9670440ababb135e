package journal

import (
	"errors"
	"fmt"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

// A Player steps records through the core. A live run and a replay both use
// it, so whatever is built on its steps cannot tell them apart.
type Player struct {
	// Loop is nil until the first record.
	Loop  *eventloop.Loop
	Setup Setup
	// Seq and At are those of the last record.
	Seq int
	At  time.Time

	running map[int]Running
}

// Running is a job and when it began.
type Running struct {
	Work  eventloop.Work
	Since time.Time
}

// A Step is a record and what came of it.
type Step struct {
	Record
	Effects []eventloop.Effect
	// Ended is the job that the record reports, if it reports one.
	Ended *Running
}

// SpentTurn returns the turn that the step ends, if that turn spent an iteration.
func (s Step) SpentTurn() (eventloop.StartTurn, bool) {
	if s.Ended == nil {
		return eventloop.StartTurn{}, false
	}
	turn, ok := s.Ended.Work.(eventloop.StartTurn)
	return turn, ok && !s.Finished.Interrupted && s.Finished.Trouble == nil
}

// Play steps a record. If the core refuses it, nothing has changed.
func (p *Player) Play(r Record) (Step, error) {
	loop, err := p.loopFor(&r)
	if err != nil {
		return Step{}, err
	}
	effects, err := loop.Step(r.At, r.Unwrap())
	if err != nil {
		return Step{}, err
	}
	p.Loop, p.Seq, p.At = loop, r.Seq, r.At
	p.adopt(r)
	step := Step{Record: r, Effects: effects}
	if r.Finished != nil {
		ended := p.running[r.Finished.Job]
		step.Ended = &ended
		delete(p.running, r.Finished.Job)
	}
	for _, effect := range effects {
		if work, ok := effect.(eventloop.Work); ok {
			p.running[work.Info().ID] = Running{Work: work, Since: r.At}
		}
	}
	return step, nil
}

// loopFor returns the loop that takes a record, and loads the workflow if the
// record holds its sources.
func (p *Player) loopFor(r *Record) (*eventloop.Loop, error) {
	if r.Setup == nil || r.Setup.Sources == nil {
		if p.Loop == nil {
			return nil, errors.New("the first record holds no workflow")
		}
		return p.Loop, nil
	}
	w, err := hats.Load(*r.Setup.Sources, hats.Options{})
	if err != nil {
		return nil, err
	}
	if p.Loop == nil {
		p.running = map[int]Running{}
		return eventloop.New(w), nil
	}
	if r.Resumed != nil {
		r.Resumed.Workflow = w
	}
	return p.Loop, nil
}

func (p *Player) adopt(r Record) {
	if r.Setup != nil {
		sources := p.Setup.Sources
		p.Setup = *r.Setup
		if p.Setup.Sources == nil {
			p.Setup.Sources = sources
		}
	}
}

// Running returns a job that has begun and has not been reported.
func (p *Player) Running(job int) Running { return p.running[job] }

// CatchUp plays every whole record that the reader has, showing each step to visit.
func (p *Player) CatchUp(r *Reader, visit func(Step)) error {
	for record, err := range r.ahead {
		if err != nil {
			return err
		}
		step, err := p.Play(record)
		if err != nil {
			return fmt.Errorf("the journal %s does not replay at line %d: %w", r.file.Name(), record.Seq, err)
		}
		visit(step)
	}
	return nil
}

// Replay plays a whole journal, and returns the length of its whole records.
func (p *Player) Replay(path string, visit func(Step)) (length int64, err error) {
	r, err := Open(path)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	err = p.CatchUp(r, visit)
	return r.Offset(), err
}
