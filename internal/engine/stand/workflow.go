package stand

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/lazy"
)

var (
	commitCommand = lazy.Compile(`\b(tools|git)\W+commit\b`)
	commitOrder   = lazy.Compile(`(?m)(^\W*|\. )Commit \b|git commit`)
	branchHelper  = lazy.Compile(`\btools\W+branch\b`)
	mergeOrder    = lazy.Compile(`git (merge|rebase|cherry-pick)([^-\w]|$)`)
	gitCommand    = lazy.Compile(`(^|[\s;&|(])(git|gh)\s`)
	loneHelper    = lazy.Compile(`\Aralph [^;&|\n]*\s*\z`)
)

// Commits reports that a workflow means to commit, as far as its text shows.
func Commits(w *hats.Workflow) bool {
	return AgentsCommit(w) || runs(w, commitCommand().MatchString) || isolates(w)
}

// AgentsCommit reports that it tells an agent to.
func AgentsCommit(w *hats.Workflow) bool { return instructs(w, commitOrder().MatchString) }

func instructs(w *hats.Workflow, match func(string) bool) bool {
	return hasHat(w, func(h *hats.Hat) bool {
		return h.Agent != nil && h.Agent.Instructions != nil && match(h.Agent.Instructions.Source)
	})
}

// Branches reports that it has a step which leaves the default branch.
func Branches(w *hats.Workflow) bool { return runs(w, branchHelper().MatchString) }

// IsBranching reports that a command is that step.
func IsBranching(c eventloop.RunCommand) bool { return branchHelper().MatchString(line(c)) }

// Lenient reports a plain loop, whose prompt may be to finish a merge, or a
// workflow in which one agent may begin a merge and leave its conflicts to the next.
func Lenient(w *hats.Workflow) bool {
	return len(w.Hats) == 0 || instructs(w, mergeOrder().MatchString)
}

// MoverOf says how far a command's moves of HEAD are the workflow's wish. It
// cannot be all of them: a person may switch branch while the tests run.
func MoverOf(c eventloop.RunCommand) Mover {
	switch {
	case IsBranching(c):
		return Workflow
	case len(c.Argv) > 0 && c.Argv[0] == "ralph", loneHelper().MatchString(c.Shell):
		return Nobody
	case gitCommand().MatchString(line(c)):
		return Workflow
	}
	return Script
}

// line gives a shell's text, or the words that name an argv's command. The
// later ones may be an agent's text.
func line(c eventloop.RunCommand) string {
	return c.Shell + strings.Join(c.Argv[:min(len(c.Argv), 3)], " ")
}

func runs(w *hats.Workflow, match func(string) bool) bool {
	return hasHat(w, func(h *hats.Hat) bool {
		return h.Run != nil && (match(h.Run.Shell) || h.Run.Argv != nil && match(h.Run.Argv.Source))
	})
}

func isolates(w *hats.Workflow) bool {
	return hasHat(w, func(h *hats.Hat) bool {
		return h.ForEach != nil && h.ForEach.Isolate != nil && !never(h.ForEach.Isolate)
	})
}

func hasHat(w *hats.Workflow, is func(*hats.Hat) bool) bool {
	return slices.ContainsFunc(w.Hats, func(h *hats.Hat) bool { return !never(h.When) && is(h) })
}

func never(condition *hats.Expr) bool {
	if condition == nil || !condition.Static {
		return false
	}
	value, _ := condition.Eval(nil)
	return value == false
}
