package host

import (
	"maps"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
)

// scopeFacts is what a workflow's helpers need to know of one scope.
type scopeFacts struct {
	worktree string
	// base and head are the snapshot and HEAD as the scope found them.
	base, head string
	changed    map[string]bool
	// meanwhile lists the times since base in which the user changed the tree.
	meanwhile []git.Span
	tries     commandTries
	// papers are the globs of files that the scope's checks leave out. They are learnt afresh in each session.
	papers []string
}

// Observe folds a step, live or replayed, into what the host knows.
func (h *Host) Observe(step journal.Step) {
	if step.Ended != nil {
		ended := step.Ended.Work.Info()
		delete(h.tree(ended.Worktree).jobs, ended.ID)
		h.tree(ended.Worktree).observeBreaches(step.Terms)
		// A turn that met provider trouble counts too. Otherwise a scripted agent
		// that plays such trouble would play the same turn for ever.
		if step.Turn != nil && !step.Finished.Interrupted {
			h.turns[hatItem{ended.Hat, ended.Item}]++
		}
	}
	if step.RetryNow != nil {
		h.retried = step.At
	}
	if step.Stand != nil {
		h.tree(step.Stand.Worktree).keeper.Observe(step.Stand)
	}
	if turn, spent := step.SpentTurn(); spent {
		h.iteration = turn.Iteration
	}
	if step.Tree != nil {
		h.observeTree(*step.Tree)
	}
	if step.Checkout != nil {
		h.observeTree(*step.Checkout)
	}
	if step.Resumed != nil && step.Resumed.Reopen != "" {
		h.scopes[""] = &scopeFacts{base: h.tree("").commit, head: h.tree("").head}
	}
	h.reopenedEntry = h.reopenedEntry || step.Base != ""
	if step.Base != "" && step.Base != h.origin.head {
		h.origin = &scopeFacts{base: step.Base, head: step.Base}
	}
	h.arrival.observe(step)
	maps.Copy(h.notes.hashes, step.Notes)
	for _, effect := range step.Effects {
		h.observeEffect(effect)
	}
	h.observeAttempts(step)
	h.observeTalks(step)
	h.observePrompt(step)
}

func (h *Host) observeEffect(effect eventloop.Effect) {
	switch e := effect.(type) {
	case eventloop.StartTurn:
		h.tree(e.Worktree).enter(e.Job, e.Writes)
		h.tree(e.Worktree).jobs[e.ID].agent = true
	case eventloop.RunCommand:
		h.tree(e.Worktree).enter(e.Job, e.Writes)
		h.scopes[e.Scope].tries.begin(e)
		h.commanded = true
	case eventloop.Published:
		if s := h.scopes[e.Scope]; s != nil {
			s.tries.observe(e)
		}
	case eventloop.ItemStarted:
		if t := h.tree(e.Worktree); h.scopes[e.Scope] == nil {
			h.scopes[e.Scope] = &scopeFacts{worktree: e.Worktree, base: t.commit, head: t.head}
		}
	case eventloop.ItemEnded:
		if e.OK {
			delete(h.scopes, e.Scope)
		}
	}
}

func (h *Host) observeTree(snapshot journal.Tree) {
	t := h.tree(snapshot.Worktree)
	if t.commit == "" {
		// These scopes opened before their tree had a snapshot.
		for _, s := range h.scopes {
			if s.worktree == snapshot.Worktree {
				s.base, s.head = snapshot.Commit, snapshot.Head
			}
		}
	}
	if snapshot.Theirs != nil {
		h.observeTheirs(t, snapshot)
	}
	t.commit, t.head = snapshot.Commit, snapshot.Head
	for _, path := range snapshot.PutBack {
		t.putBack[path] = true
	}
	for scope, paths := range snapshot.Changed {
		for name, s := range h.scopes {
			if s.worktree == snapshot.Worktree && job.Within(scope, name) {
				s.add(paths)
			}
		}
	}
}

func (h *Host) observeTheirs(t *tree, snapshot journal.Tree) {
	t.theirs, t.own = snapshot.Theirs, snapshot.Commit
	if len(snapshot.Changed) > 0 {
		return // A merge has changed the tree too.
	}
	for _, s := range h.scopes {
		if s.worktree == t.name && t.commit != "" {
			s.meanwhile = append(s.meanwhile, git.Span{From: t.commit, To: snapshot.Commit})
		}
	}
}

func (s *scopeFacts) add(paths []string) {
	if s.changed == nil {
		s.changed = map[string]bool{}
	}
	for _, path := range paths {
		s.changed[path] = true
	}
}

func (h *Host) context(j eventloop.Job) job.Context {
	s := h.scopes[j.Scope]
	return h.naturalise(job.Context{
		RunID: h.run.ID, RunDir: h.run.Dir, Job: j.ID, Scope: j.Scope, Item: j.Item,
		RunBase: h.origin.base, RunHead: h.origin.head, ScopeBase: s.base, ScopeHead: s.head,
		Repeats: s.tries.earlier(), Meanwhile: s.meanwhile,
		Changed: slices.Sorted(maps.Keys(s.changed)), Theirs: h.tree(j.Worktree).theirs,
		Rules: job.RulesOf(h.workflow()),
	}, h.tree(j.Worktree))
}
