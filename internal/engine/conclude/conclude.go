// Package conclude turns a completed run into a proved branch, whatever its
// workflow did about commits and proofs.
package conclude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/requirements"
	"github.com/ralph/ralph/internal/tools/testfile"
	"github.com/ralph/ralph/internal/view/report"
)

// Commit commits the part of a run's work that is in no commit, with the user's
// hooks. It leaves out what tests and builds have dropped, and the papers that the
// workflow kept out of its own commits.
func Commit(w *workspace.Workspace, run workspace.Run, work git.Work) error {
	repo := w.Repo
	loose, err := repo.Uncommitted()
	if err != nil || len(loose) == 0 {
		return err
	}
	past, err := read(w, run)
	if err != nil {
		return err
	}
	work.Except = slices.Concat(work.Except, past.papers)
	for _, path := range loose {
		if name, inside := strings.CutPrefix(path, repo.Prefix); inside && testfile.IsGenerated(name) && !tracked(repo, name) {
			work.Except = append(work.Except, glob.Quote(name))
		}
	}
	_, err = repo.Commit(git.CommitOptions{Work: work, Message: subjectOf(past)})
	return err
}

// subjectOf defuses the spec's title, which may be an issue's, so that a merge closes nothing by it.
func subjectOf(past record) string {
	const width = 72
	var suffix string
	if past.revisions > 0 {
		suffix = fmt.Sprintf(" (revision %d)", past.revisions)
	}
	objective := past.Loop.Run()
	return report.Defuse(plain.Line(cmp.Or(delivery.TitleOf(objective.Prompt, objective.PromptPath), past.ID), width-len(suffix))) + suffix
}

func tracked(repo *git.Repo, name string) bool {
	_, err := repo.FileAt("HEAD", name)
	return err == nil
}

// Prove judges the commits from base to HEAD in a run's workspace, by the run's
// settings and approvals. If the run ended on a proof of just that, it stands.
// The verdict's Head is the commit.
func Prove(ctx context.Context, w *workspace.Workspace, run workspace.Run, base string) (v prove.Verdict, err error) {
	past, err := read(w, run)
	at, atErr := w.Repo.Position()
	if err := errors.Join(err, atErr); err != nil {
		return v, err
	}
	head, began := at.Commit, time.Now()
	v = past.proof
	if !past.covers(w.Repo, base, head) {
		if v, err = proveAfresh(ctx, w, past, base, head); err != nil {
			return v, err
		}
	}
	v.Base, v.Head = base, head
	return v, files.ReplaceJSON(verdictFile(run), kept{v, past.lastJob, time.Since(began)})
}

// covers reports that the run's own proof was of these commits. It overlooks
// papers and documents, which may be written after it, and uncommitted files that are no code.
func (r record) covers(repo *git.Repo, base, head string) bool {
	if !r.proof.Holds {
		return false
	}
	before, beforeErr := repo.ChangedPaths(r.proof.Base, base)
	after, afterErr := repo.ChangedPaths(r.proof.Head, head)
	loose, looseErr := repo.Uncommitted()
	papers, err := repo.Globs(r.papers)
	matters := func(path string) bool {
		if testfile.IsSource(path) {
			return !testfile.IsGenerated(path)
		}
		return !slices.Contains(loose, path) && !papers.Match(path) && !files.IsMarkdown(path)
	}
	return errors.Join(beforeErr, afterErr, looseErr, err) == nil && !slices.ContainsFunc(append(before, after...), matters)
}

func proveAfresh(ctx context.Context, w *workspace.Workspace, past record, base, head string) (prove.Verdict, error) {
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
	if err == nil && v.Untestable && past.proof.Command != "" {
		// The workflow was given its tests as a parameter.
		r.Suite.Command = past.proof.Command
		v, err = prove.Prove(ctx, r)
	}
	if v.Spec != "" {
		v.Spec = past.Loop.Run().PromptPath
	}
	return v, errors.Join(err, ctx.Err())
}
