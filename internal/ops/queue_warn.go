package ops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/engine/preflight"
	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
)

// forewarn says at the start, while the user is awake, what the night will not do as they think.
func (c Caller) forewarn(checkout *workspace.Workspace, q *stored.Queue, r QueueRequest, notice func(id, text string)) {
	var vetted, said []string
	for _, e := range q.Entries {
		if e.State != stored.Queued || e.Ending.Final() {
			continue
		}
		if !e.Begun() && specHasChanged(checkout, e) {
			notice(e.ID, e.Spec+" has changed since it was added. The entry keeps the old text, unless you add it again.")
		}
		key := fmt.Sprint(e.Dir, e.Settings)
		if slices.Contains(vetted, key) {
			continue
		}
		vetted = append(vetted, key)
		for _, text := range c.blindSpots(checkout, e, r.reserve(), r.maxCost(q)) {
			if !slices.Contains(said, text) {
				said = append(said, text)
				notice("", text)
			}
		}
	}
}

// warnOfUnpushed comes once the entries know where they begin. A spec may count on those commits.
func warnOfUnpushed(checkout *workspace.Workspace, r QueueRequest, notice func(id, text string)) {
	if q, err := stored.Of(checkout).Read(); err == nil && r.PR {
		warnOfLack(checkout.Repo, q.Entries, func(e stored.Entry) *stored.Pull { return e.Pull }, notice)
	}
}

// foreseeUnpushed is for a dry run, which fetches nothing, and so goes by the remote's branches as last seen.
func foreseeUnpushed(checkout *workspace.Workspace, q *stored.Queue, notice func(id, text string)) {
	remote, err := checkout.Repo.Origin()
	if err != nil {
		return
	}
	warnOfLack(checkout.Repo, q.Entries, func(e stored.Entry) *stored.Pull {
		if e.Stacked {
			return nil
		}
		return &stored.Pull{Base: e.Base, From: "refs/remotes/" + remote.Name + "/" + e.Base}
	}, notice)
}

// warnOfLack says once for each base how many of the user's commits its entries will begin without.
func warnOfLack(repo *git.Repo, entries []stored.Entry, startOf func(stored.Entry) *stored.Pull, notice func(id, text string)) {
	seen := map[string]bool{}
	for _, e := range entries {
		start := startOf(e)
		if e.Begun() || start == nil || start.From == "" || seen[e.Base] {
			continue
		}
		seen[e.Base] = true
		if yours, _ := repo.Log(e.Base, start.From); len(yours) > 0 {
			notice("", fmt.Sprintf("entries begin at the remote's %s, which lacks %s of your %s; push first if a spec needs that work",
				start.Base, phrase.Count(len(yours), "commit"), e.Base))
		}
	}
}

// blindSpots returns the warnings that only the queue's limits give rise to, such as of a backend that reports no cost.
func (c Caller) blindSpots(checkout *workspace.Workspace, e stored.Entry, reserve, maxCost float64) (spots []string) {
	project, err := projectOf(checkout, e)
	if err != nil {
		return nil
	}
	workflow, err := c.workflowFor(project, e.Settings, nil)
	if err != nil {
		return nil
	}
	note := func(w Warning) { spots = append(spots, w.Message) }
	withholdTokens(workflow, journal.Flags{NoTokens: true}, note)
	warnOfUnreportedQuotas(workflow, reserve, note)
	if maxCost == 0 {
		return spots
	}
	underCap := func(dollars float64) []string {
		workflow.Loop.MaxCostUSD = dollars
		report, _ := preflight.Run(preflight.Subject{Workspace: project, Workflow: workflow}, []string{"backend"}, false) // that check exists
		return strings.Split(report.Checks[0].Message, "\n")
	}
	usual := underCap(0)
	return append(slices.DeleteFunc(underCap(maxCost), func(line string) bool { return slices.Contains(usual, line) }), spots...)
}
