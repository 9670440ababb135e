// Package conclude turns a completed run into a proved branch, whatever its
// workflow did about commits and proofs.
package conclude

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/requirements"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/view/history"
)

// Commit commits the part of some work that is in no commit, with the user's
// hooks. It leaves out what tests and builds have dropped.
func Commit(repo *git.Repo, work git.Work, message string) error {
	loose, err := repo.Uncommitted()
	if err != nil || len(loose) == 0 {
		return err
	}
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
	for _, path := range loose {
		if name, inside := strings.CutPrefix(path, repo.Prefix); inside && testfile.IsGenerated(name) && !tracked(repo, name) {
			work.Except = append(work.Except, literal.Replace(name))
		}
	}
	_, err = repo.Commit(git.CommitOptions{Work: work, Message: message})
	return err
}

func tracked(repo *git.Repo, name string) bool {
	_, err := repo.FileAt("HEAD", name)
	return err == nil
}

// Prove judges the commits from base to HEAD in a run's workspace, by the run's
// settings and approvals. If the run ended on a proof of just that, it stands.
// The verdict's Head is the commit.
func Prove(ctx context.Context, w *workspace.Workspace, run workspace.Run, base string) (v prove.Verdict, err error) {
	past, err := history.Load(w, run, func(step journal.Step) { noteProof(step, &v) })
	head, headErr := w.Repo.Head()
	if err := errors.Join(err, headErr); err != nil {
		return v, err
	}
	if !covers(w.Repo, v, base, head) {
		if v, err = proveAfresh(ctx, w, past, base, head); err != nil {
			return v, err
		}
	}
	v.Base, v.Head = base, head
	raw, err := json.Marshal(v)
	if err != nil {
		return v, err
	}
	return v, files.Replace(verdictFile(run), raw, 0o600)
}

// Last returns what [Prove] last returned for a run.
func Last(run workspace.Run) (v prove.Verdict, err error) {
	raw, err := os.ReadFile(verdictFile(run))
	if err != nil {
		return v, err
	}
	return v, json.Unmarshal(raw, &v)
}

func verdictFile(run workspace.Run) string { return filepath.Join(run.Dir, "verdict.json") }

// noteProof keeps the latest verdict that one of the run's commands printed.
func noteProof(step journal.Step, last *prove.Verdict) {
	if step.Ended == nil {
		return
	}
	var v prove.Verdict
	if _, command := step.Ended.Work.(eventloop.RunCommand); command && json.Unmarshal([]byte(step.Finished.Output), &v) == nil && v.Head != "" &&
		slices.ContainsFunc(v.Evidence, func(e job.Evidence) bool { return e.Kind == job.ProofKind && e.Whole }) {
		*last = v
	}
}

// covers overlooks documents, which a workflow may write after its proof, and
// files that were uncommitted before the work as well as after it.
func covers(repo *git.Repo, v prove.Verdict, base, head string) bool {
	if !v.Holds {
		return false
	}
	before, beforeErr := repo.ChangedPaths(v.Base, base)
	after, afterErr := repo.ChangedPaths(v.Head, head)
	loose, err := repo.Uncommitted()
	matters := func(path string) bool {
		given := slices.Contains(loose, path) && slices.Contains(before, path)
		return !given && !strings.EqualFold(filepath.Ext(path), ".md") && !testfile.IsGenerated(path)
	}
	return errors.Join(beforeErr, afterErr, err) == nil && !slices.ContainsFunc(append(before, after...), matters)
}

func proveAfresh(ctx context.Context, w *workspace.Workspace, past *history.Run, base, head string) (prove.Verdict, error) {
	r := prove.Request{Repo: w.Repo, Base: base, Head: head, Rules: new(job.RulesOf(past.Loop.Workflow()))}
	declared, err := job.Declarations(job.Context{RunID: past.ID, RunDir: past.Dir}).Records()
	if err != nil {
		return prove.Verdict{}, err
	}
	for _, record := range declared {
		r.Declarations = append(r.Declarations, record.Entry)
	}
	if spec := past.Loop.Run().PromptPath; spec != "" {
		if _, err := requirements.Read(w.Path(spec)); err == nil {
			// The run has guarded its spec, so any change to it is the user's own.
			r.Spec, r.Declarations = w.Path(spec), append(r.Declarations, job.Declaration{Name: spec, Why: "the run was given it so", By: job.ByPerson})
		}
	}
	v, err := prove.Prove(ctx, r)
	if v.Spec != "" {
		v.Spec = past.Loop.Run().PromptPath
	}
	return v, errors.Join(err, ctx.Err())
}
