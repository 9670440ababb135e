package report

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/view/history"
)

// A Task is a unit of work, and how far it is proved.
type Task struct {
	Key   string `json:"key,omitempty"`
	Title string `json:"title,omitempty"`
	Mark  Mark   `json:"status"`
	// Level is what its proof showed, if it had one.
	Level job.Level `json:"level,omitempty"`
	// Note gives the reason for the mark.
	Note    string       `json:"note,omitempty"`
	Commits []git.Commit `json:"commits"`
	Checks  []Check      `json:"evidence"`
	Tasks   []Task       `json:"tasks,omitempty"`

	// edited is the last record in which an agent changed its code, and
	// editedOutside the last in which that was in none of its Tasks.
	edited, editedOutside int
	// critical is an open critical finding, of this work or of work within it.
	critical *Finding
}

func (t Task) notDone() bool { return t.Mark == Failed || t.Mark == Blocked }

// A judge turns dossiers into tasks.
type judge struct {
	*Collector
	status eventloop.Status
	log    commitLog
	open   []Finding
}

func (c *Collector) judge(run *history.Run, repo *git.Repo) judge {
	return judge{c, run.Core(), c.readLog(repo), c.openFindings()}
}

func (j judge) overall() Task {
	t := j.gather(nil, j.story.Items)
	switch ending := j.status.Ending; {
	case j.completed():
		t.mark()
		j.afterRefusal(&t)
		if breach := breachIn(j.termChanges); breach != "" && t.Mark == Verified {
			t.Mark, t.Note = Unverified, breach
		}
	case ending != nil && ending.Reason == eventloop.Cancelled:
		t.Mark, t.Note = Unverified, "it was cancelled"
	case ending != nil && slices.Contains(failures, ending.Reason):
		t.Mark, t.Note = Failed, ""
	case len(j.status.Questions) > 0:
		t.Mark, t.Note = Blocked, "it waits for an answer"
	default:
		t.Mark, t.Note = Unverified, "it is not finished"
	}
	return t
}

func (j judge) completed() bool {
	return j.status.Ending != nil && j.status.Ending.Reason == eventloop.Completed
}

var failures = []eventloop.Reason{eventloop.Failed, eventloop.OutOfTries, eventloop.DeadEnd, eventloop.Stalled}

func (j judge) task(it *history.Item) Task {
	t := j.gather(it, it.Items)
	t.Key, t.Title = it.Key, it.Title()
	switch {
	case it.Outcome == history.OK && j.dossier(it).undone > t.edited:
		// The work was undone, so its edits and checks say nothing of the present code.
		t = Task{Key: t.Key, Title: t.Title, Mark: Unverified, Note: "its changes were set aside", Commits: t.Commits, Checks: []Check{}}
	case it.Outcome == history.OK:
		t.mark()
	case it.Outcome == history.Failed:
		t.Mark, t.Note = Failed, it.Reason
	case it.Outcome == history.Blocked:
		t.Mark, t.Note = Blocked, it.Reason
	case it.Outcome == history.Pending:
		t.Mark, t.Note = Unverified, "it has not started"
	case slices.ContainsFunc(j.status.Questions, func(q eventloop.Question) bool { return job.Within(q.Scope, it.Scope) }):
		t.Mark, t.Note = Blocked, "it waits for an answer"
	default:
		t.Mark, t.Note = Unverified, "it is not finished"
	}
	return t
}

// gather collects the work in a scope. That of items which are no tasks of
// their own, such as its reviewers, counts as the scope's.
func (j judge) gather(it *history.Item, items []*history.Item) Task {
	d := j.dossier(it)
	t := Task{Commits: lists.OrEmpty(j.commitsOf(it)), Checks: lists.OrEmpty(d.checks), edited: d.edited, editedOutside: d.edited}
	t.critical = j.criticalIn(it)
	inner := make([]Task, len(items))
	// A list is one of tasks at the top, and below it if agents wrote code in it.
	wrote, listed, byHat := map[string]bool{}, map[string]bool{}, map[string][]Task{}
	for i, item := range items {
		inner[i] = j.task(item)
		wrote[item.Hat] = wrote[item.Hat] || inner[i].edited > 0
		byHat[item.Hat] = append(byHat[item.Hat], inner[i])
	}
	for _, item := range history.Tasks(items) {
		listed[item.Hat] = it == nil || wrote[item.Hat]
	}
	for hat, list := range byHat {
		if j.completed() && onlyProbes(list) {
			listed[hat] = false
		}
	}
	for i, part := range inner {
		t.edited, t.critical = max(t.edited, part.edited), cmp.Or(t.critical, part.critical)
		if listed[items[i].Hat] {
			t.Tasks = append(t.Tasks, part)
		} else {
			t.absorb(part)
		}
	}
	slices.SortStableFunc(t.Checks, func(a, b Check) int { return cmp.Compare(a.seq, b.seq) })
	return t
}

// onlyProbes reports a list whose items wrote tests that fail, for work outside it to
// mend. They are experiments, and one that was never needed is no task left undone.
func onlyProbes(list []Task) bool {
	probes := func(t Task) bool { return len(t.Checks) > 0 }
	builds := func(t Task) bool { return t.Mark == Failed || slices.ContainsFunc(t.Checks, Check.judges) }
	return slices.ContainsFunc(list, probes) && !slices.ContainsFunc(list, builds)
}

// criticalIn gives the top scope those of every review, wherever it was held.
func (j judge) criticalIn(it *history.Item) *Finding {
	for _, f := range j.open {
		if f.isCritical() && (it == nil || j.reviewed[f.Review] == it) {
			return &f
		}
	}
	return nil
}

func (t *Task) absorb(part Task) {
	t.Commits, t.Checks, t.Tasks = append(t.Commits, part.Commits...), append(t.Checks, part.Checks...), append(t.Tasks, part.Tasks...)
	t.editedOutside = max(t.editedOutside, part.editedOutside)
}
