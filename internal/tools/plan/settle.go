package plan

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/charset"
)

// A TaskResult is how the work on one task ended.
type TaskResult struct {
	Key    string
	OK     bool
	Reason string
}

// ReadResults takes the event that ends a for_each, or its payload.
func ReadResults(r io.Reader) (results []TaskResult, err error) {
	raw, err := io.ReadAll(r)
	event := charset.Decode(raw)
	list := gjson.Get(event, "results")
	if !list.Exists() {
		list = gjson.Get(event, "payload.results")
	}
	if !list.IsArray() {
		return nil, cmp.Or(err, errors.New(`standard input has no results: give the end of a for_each, as in {"results": [{"key": "1.1", "ok": true}]}`))
	}
	for _, result := range list.Array() {
		reason := result.Get("reason").Str
		// The item may have ended well, and its merge failed.
		if summary := result.Get("payload.summary").Str; summary != "" && reason == "it ended with "+result.Get("topic").Str {
			reason = summary
		}
		results = append(results, TaskResult{Key: result.Get("key").String(), OK: result.Get("ok").Bool(), Reason: reason})
	}
	return results, err
}

// Settle makes the plan agree with the results, and returns what is left. A
// task that was open when the plan was accepted is done only by a good result.
func (a Accepted) Settle(results []TaskResult) ([]Blocked, error) {
	left := []Blocked{}
	marks := map[string]bool{}
	byKey := map[string]TaskResult{}
	for _, result := range slices.Backward(results) {
		byKey[result.Key] = result
	}
	for _, t := range a.Work.Tasks {
		result := byKey[t.Key]
		marks[t.Key] = result.OK
		if !result.OK {
			left = append(left, t.blockedAs(cmp.Or(result.Reason, "it was not tried")))
		}
	}
	for _, b := range a.Work.Blocked {
		marks[b.Key], left = false, append(left, b)
	}
	if err := update(a.Work.Path, func(p *Plan) error { return p.correct(marks) }); err != nil {
		return nil, err
	}
	err := update(a.Work.Path, func(p *Plan) error {
		now, err := p.Open(a.Selection)
		if err != nil {
			return err
		}
		left = append(left, now.unknownTo(marks)...)
		return p.tick(now.FinishedParents)
	})
	return left, err
}

func (p *Plan) correct(done map[string]bool) error {
	statuses := map[string]string{}
	for _, t := range p.Tasks {
		if want, known := done[t.Key]; known && want != t.Done {
			statuses[t.Key] = statusFor(want)
		}
	}
	return p.markAll(statuses, true)
}

func statusFor(done bool) string {
	if done {
		return Completed
	}
	return Pending
}

func (p *Plan) tick(keys []string) error {
	statuses := map[string]string{}
	for _, key := range keys {
		statuses[key] = Completed
	}
	return p.markAll(statuses, false)
}

// unknownTo returns the open tasks that a run never knew of.
func (w *Work) unknownTo(known map[string]bool) (added []Blocked) {
	for _, t := range w.Tasks {
		if _, seen := known[t.Key]; !seen {
			added = append(added, t.blockedAs("it was added or reopened during the run"))
		}
	}
	return added
}
