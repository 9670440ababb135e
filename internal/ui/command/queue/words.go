package queue

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/ops"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/console"
	"github.com/ralph/ralph/internal/view/history"
)

const emptyQueue = "The queue is empty; add a spec with `ralph queue add SPEC`."

func opening(q ops.Queue, r ops.QueueRequest) string {
	text := "Queue: " + console.Tally(q)
	if r.Temporal != "" {
		text += "; on the workers of " + r.Temporal
	}
	if r.Jobs > 0 {
		text += fmt.Sprintf("; %d at a time", r.Jobs)
	}
	if !r.Until.IsZero() {
		text += ", until " + r.Until.Local().Format("Mon 15:04")
	}
	if r.Watch {
		text += ", and it stays for more"
	}
	return text + ".\n"
}

// summary says of each entry what happened, and what to type next.
func summary(o ops.QueueOutcome, r ops.QueueRequest) string {
	if len(o.Entries) == 0 {
		return emptyQueue + "\n"
	}
	var text strings.Builder
	resume := resumeCommand(o, r, time.Now())
	for _, e := range o.Entries {
		if e.State == stored.Queued && e.Away == nil {
			e.Next = resume
		}
		text.WriteString("\n" + account(e))
	}
	if o.Halt != nil && o.ExitCode != 0 {
		fmt.Fprintf(&text, "\nStopped (%s): %s", o.Halt.Reason, o.Halt.Detail)
	}
	fmt.Fprintf(&text, "\nQueue: %s.\n", console.Tally(o.Queue))
	if o.Abroad {
		text.WriteString("The workers go on without this machine. `ralph queue list` shows how far they are, and `ralph queue stop` ends that.\n")
	} else if o.ExitCode != 0 {
		text.WriteString(wayOn(o.Queue) + resume + "\n")
	}
	return text.String()
}

// wayOn says what must come first, since a failure or a question does not pass by itself.
func wayOn(q ops.Queue) string {
	has := func(is func(ops.Entry) bool) bool { return slices.ContainsFunc(q.Entries, is) }
	switch {
	case has(func(e ops.Entry) bool { return e.State == stored.Failed }):
		return "To go on: ralph queue retry --failed && "
	case has(func(e ops.Entry) bool { return e.State == stored.Waiting }):
		return "To go on, once you have answered: "
	}
	return "To go on: "
}

// resumeCommand raises a cap that is used up, since the queue keeps it.
func resumeCommand(o ops.QueueOutcome, r ops.QueueRequest, now time.Time) string {
	command := "ralph queue run"
	if r.Temporal != "" {
		command += " --temporal " + r.Temporal + " --state-remote " + r.StateRemote
	}
	if r.Jobs > 1 || r.Jobs == 1 && r.Temporal != "" {
		command += fmt.Sprint(" --jobs ", r.Jobs)
	}
	if o.PR {
		command += " --pr"
	}
	if r.Reserve != nil && *r.Reserve > 0 {
		command += fmt.Sprintf(" --reserve %.4g%%", 100**r.Reserve)
	}
	if until := r.Until.Local(); until.After(now.AddDate(0, 0, 1)) {
		command += until.Format(" --until '2006-01-02 15:04'")
	} else if !until.IsZero() {
		command += until.Format(" --until 15:04") // once that has passed, it means the next night's
	}
	if r.Watch && (!r.Until.IsZero() || o.MaxCostUSD > 0) {
		command += " --watch"
	}
	if o.Halt != nil && o.Halt.Reason == eventloop.MaxCost {
		return command + " --max-cost " + history.RaisedCost(o.SpentUSD)
	}
	return command
}

// A fact is one labelled line of an account. One with no text is left out.
type fact struct{ label, text string }

// account says what has become of an entry, and what to type next.
func account(e ops.Entry, more ...fact) string {
	head := fmt.Sprintf("%s: %s", e.ID, e.State)
	if e.Proof != nil && e.State == stored.Done {
		head += ", " + string(e.Proof.Level)
	}
	if e.CostUSD > 0 {
		head += ", " + e.Cost()
	}
	text := head + phrase.Hang(phrase.After("\n", e.Reason), "  ") + "\n"
	for _, f := range slices.Concat(findings(e), more, whereabouts(e), []fact{{"Next", e.Next}}) {
		if f.text != "" {
			text += fmt.Sprintf("  %-9s %s\n", f.label+":", phrase.Hang(f.text, strings.Repeat(" ", 12)))
		}
	}
	return text
}

func findings(e ops.Entry) []fact {
	if e.Proof == nil {
		return nil
	}
	const most = 5
	return []fact{{"Problems", strings.Join(phrase.Few(e.Proof.Problems, most), "\n")}, {"Flaky", strings.Join(phrase.Few(e.Proof.Flaky, most), ", ")}}
}

func whereabouts(e ops.Entry) (facts []fact) {
	if !e.Begun() {
		return []fact{{"Starts", console.Origin(e.Entry)}}
	}
	facts = []fact{{"Branch", e.Branch() + ", " + console.Origin(e.Entry)}, {"PR", pullOf(e.Entry)}}
	if e.Away != nil && e.State == stored.Running {
		facts = append(facts, fact{"Worker", e.Away.Host})
	}
	if e.Run != "" && (e.State == stored.Done || e.State == stored.Failed) {
		facts = append(facts, fact{"Report", "ralph report --loop-id " + e.ID})
	}
	return facts
}

func pullOf(e stored.Entry) string {
	switch p := e.Pull; {
	case p == nil || e.State != stored.Done && p.URL == "":
		return ""
	case p.Fate != "":
		return p.URL + " (" + string(p.Fate) + ")"
	case p.Trouble != "":
		return strings.TrimSpace(p.URL + "\n" + p.Trouble)
	case e.Proof != nil && p.Head != e.Proof.Head:
		return strings.TrimSpace(p.URL + " not delivered yet; `ralph queue run --pr` does that")
	case p.Draft:
		return p.URL + " (a draft)"
	}
	return e.Pull.URL
}
