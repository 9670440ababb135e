package cases

import (
	"fmt"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/check/checker"
	"github.com/ralph/ralph/internal/store/journal"
)

// mostInputs stops a case whose standing replies go round for ever.
const mostInputs = 10_000

// A Result is how a case went.
type Result struct {
	*Case
	// Failures is empty if the case passed.
	Failures hats.Diagnostics
	// Trace lists what was published.
	Trace  []Entry
	Ending eventloop.Ending
}

// A player performs a case, in the place of the runner.
type player struct {
	Result
	log
	loop   *eventloop.Loop
	sketch *checker.Sketch
	now    time.Time
	// interrupted cuts short the running jobs that have no step of their own.
	interrupted bool

	// What is left of the case's script.
	ahead   []step
	assumed []string
	// served counts the uses of each list of standing replies.
	served map[*reply]int
}

// RunText reads the text of a file of cases, and runs them all.
func RunText(w *hats.Workflow, name, text string) ([]Result, error) {
	f, err := Parse(name, text)
	if err != nil {
		return nil, err
	}
	all, err := f.Cases(w)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(all))
	for i, c := range all {
		results[i] = c.Run()
	}
	return results, nil
}

// Run plays the case and checks its expectations.
func (c *Case) Run() Result {
	p := &player{
		Result: Result{Case: c}, log: newLog(), loop: eventloop.New(c.workflow), now: time.Unix(0, 0),
		ahead: c.steps, assumed: c.assume, served: map[*reply]int{},
	}
	if c.assume != nil {
		p.sketch = checker.NewSketch(c.workflow)
		p.loop = eventloop.New(p.sketch.Workflow)
	}
	p.step(c.started, c.expect.at)
	for inputs := 0; len(p.Failures) == 0 && p.advance(); inputs++ {
		if inputs == mostInputs {
			p.failf(c.expect.at, "the run has not ended after %d steps; the last reply in a list is repeated for ever", mostInputs)
		}
	}
	p.Trace = p.entries
	if len(p.Failures) == 0 {
		p.verify()
	}
	return p.Result
}

func (p *player) failf(at *node, format string, args ...any) {
	p.Failures = append(p.Failures, p.file.diagnose(at, "case", fmt.Sprintf(format, args...)))
}

func (p *player) step(in eventloop.Input, at *node) {
	if p.sketch != nil {
		p.loop.SetEvaluator(p.sketch.Evaluator(p.decide))
	}
	effects, err := p.loop.Step(p.now, in)
	if err != nil {
		p.failf(at, "%v", err)
	}
	for _, effect := range effects {
		p.observe(effect)
	}
}

// decide takes a condition to hold, unless the next assumption denies it.
func (p *player) decide(condition string) bool {
	if len(p.assumed) == 0 {
		return true
	}
	holds := p.assumed[0] != "not ("+condition+")"
	p.assumed = p.assumed[1:]
	return holds
}

// advance gives the loop one more input, and reports whether there was one to give.
func (p *player) advance() bool {
	status := p.loop.Status()
	switch {
	case len(p.ahead) > 0 && p.takeStep(p.ahead[0], status):
		p.ahead = p.ahead[1:]
	case status.Ending != nil:
		p.Ending = *status.Ending
		return false
	case p.interrupted && len(status.Running) > 0:
		running := slices.IndexFunc(p.requests, func(r request) bool { return !r.asks })
		p.reply(p.requests[running], reply{at: p.expect.at, finished: eventloop.Finished{Interrupted: true}})
	case status.Wait != nil:
		p.now = status.Wait.Until
		p.step(eventloop.Tick{}, p.expect.at)
	case len(p.requests) == 0:
		p.failf(p.expect.at, "the run is paused, and no step lets it go on")
	case !slices.ContainsFunc(slices.Clone(p.requests), p.serve):
		p.step(eventloop.Stop{Ending: eventloop.Ending{Reason: eventloop.Waiting, Hat: p.requests[0].name}}, p.expect.at)
	}
	return true
}

// takeStep performs the next step, if its time has come.
func (p *player) takeStep(s step, status eventloop.Status) bool {
	if s.input != nil {
		if s.name == resume && status.Ending == nil {
			return false
		}
		if halt, ok := s.input.(eventloop.Stop); ok || s.name == resume {
			p.interrupted = halt.Reason == eventloop.Interrupted
		}
		p.step(s.input, s.at)
		return true
	}
	at := slices.IndexFunc(p.requests, func(r request) bool { return slices.Contains(r.actors(), s.actor) })
	if at < 0 || status.Ending != nil && !p.requests[at].asks {
		return false
	}
	p.reply(p.requests[at], s.reply)
	return true
}

// serve gives a request its standing reply, and reports false if it is to wait.
func (p *player) serve(r request) bool {
	for _, layer := range p.replies {
		for _, who := range r.actors() {
			if list := layer[who]; len(list) > 0 {
				next := list[min(p.served[&list[0]], len(list)-1)]
				if next.waits || r.asks && next.answer == (eventloop.Answer{}) {
					return false
				}
				p.served[&list[0]]++
				p.reply(r, next)
				return true
			}
		}
	}
	if !r.asks {
		p.reply(r, p.unscripted(r))
	}
	return !r.asks
}

// unscripted lets a command succeed, and an agent emit the one topic that it has.
func (p *player) unscripted(r request) reply {
	given := reply{at: p.expect.at}
	h := p.loop.Workflow().Hat(r.name)
	switch {
	case h == nil:
	case h.Run != nil:
		given.finished = eventloop.Finished{Changed: true, Output: p.payloads[topicOf(h, 0)]}
	case len(r.topics) == 1:
		given.finished = eventloop.Finished{Changed: true, Events: []eventloop.Event{{Topic: r.topics[0], Payload: p.payloads[r.topics[0]]}}}
	default:
		p.unanswered(r)
	}
	return given
}

func (p *player) reply(r request, given reply) {
	if given.waits || len(p.Failures) > 0 {
		return
	}
	p.requests = slices.DeleteFunc(p.requests, func(other request) bool { return other.id == r.id })
	if r.asks {
		given.answer.Question = r.id
		p.step(given.answer, given.at)
		return
	}
	p.now = p.now.Add(given.takes)
	f := given.finished
	f.Job, f.Gist = r.id, journal.Gist(f)
	if f.Trouble != nil && given.retry > 0 {
		trouble := *f.Trouble
		trouble.Until, f.Trouble = p.now.Add(given.retry), &trouble
	}
	p.step(f, given.at)
}
