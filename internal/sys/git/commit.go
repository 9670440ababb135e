package git

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

// CommitOptions describes a commit of some Work.
type CommitOptions struct {
	Work
	Message string
	// Include holds globs of paths to commit even though they are Theirs too.
	Include []string
	// Add holds globs of paths to commit whoever changed them.
	Add []string
	// AllowEmpty makes a commit even if there is nothing to put in it.
	AllowEmpty bool
	// Job names the caller, and Repeats its earlier tries. If one of those made
	// this commit there is no second, whatever has changed since.
	Job     int
	Repeats []int
}

// A CommitStatus says what Commit found to do.
type CommitStatus string

// The statuses of a Commit that did not fail.
const (
	Committed        CommitStatus = "committed"
	AlreadyCommitted CommitStatus = "already_committed"
	NothingToCommit  CommitStatus = "nothing"
)

// CommitResult is what Commit did.
type CommitResult struct {
	Status CommitStatus
	// Commit holds Paths. If the work was committed already, it is HEAD.
	Commit string
	Paths  []string
	// Nested lists the submodules and nested repositories whose uncommitted
	// work no commit here can hold.
	Nested []string
}

// A commitIntent is noted before a commit, and stays: the caller may be killed
// before it has recorded the success.
type commitIntent struct {
	Base, Message, Parent string
	Job                   int
	// Commit is set once all is done.
	Commit string
}

func (r *Repo) lastCommit() note[commitIntent] { return noteIn[commitIntent](r.GitDir, "commit") }

// Commit commits the uncommitted part of the work, with the user's hooks, and
// leaves all else staged or dirty as it was. It fails with a *MixedError or a
// *RejectedError, and then the index is as before.
func (r *Repo) Commit(options CommitOptions) (result CommitResult, err error) {
	inWork, err := r.picker(options.Work)
	added, addErr := r.Globs(options.Add)
	if err := cmp.Or(err, addErr); err != nil {
		return result, err
	}
	pick := func(path string) bool { return inWork(path) || added.Match(path) }
	options.Include = slices.Concat(options.Include, options.Add)
	err = r.changing(func() (err error) {
		result, err = r.commit(options, pick)
		return err
	})
	return result, err
}

func (r *Repo) commit(options CommitOptions, pick func(string) bool) (result CommitResult, err error) {
	head, err := r.Head()
	if err != nil {
		return result, err
	}
	earlier, repeated, err := r.recognise(options, head)
	if err != nil || repeated {
		return earlier, err
	}
	paths, nested, err := r.pendingWork(pick)
	if err != nil {
		return result, err
	}
	if paths, err = r.withoutTheirs(options, paths); err != nil {
		return result, err
	}
	err = r.withIndex(func(x scratchIndex) (err error) {
		if err := cmp.Or(x.load(head), x.stage(paths)); err != nil {
			return err
		}
		if x.git("diff-index", "--cached", "--quiet", r.orEmpty(head), "--").run() == nil {
			if result = earlier; result.Status == "" {
				result, err = r.whyNothing(options.Base, head, pick)
			}
			if err != nil || result.Status != NothingToCommit || !options.AllowEmpty {
				return err
			}
		}
		result, err = x.commitNoted(commitIntent{Base: options.Base, Message: options.Message, Parent: head, Job: options.Job})
		return err
	})
	result.Nested = nested
	return result, err
}

func (x scratchIndex) commitNoted(intent commitIntent) (CommitResult, error) {
	r := x.repo
	if err := r.lastCommit().write(intent); err != nil {
		return CommitResult{}, err
	}
	if err := rejection(x.commit(intent.Message).withHooks().output()); err != nil {
		// A git that was ended in its last hook has made the commit.
		if head, _ := r.Head(); head == intent.Parent {
			r.lastCommit().remove()
		}
		return CommitResult{}, r.diagnose(err)
	}
	head, err := r.Head()
	if err != nil {
		return CommitResult{}, err
	}
	return r.finishCommit(intent, head)
}

// commit is under the user's name, or ralph's if git knows of none.
func (x scratchIndex) commit(message string) call {
	return x.repo.identified(x.git("commit", "-q", "--allow-empty", "--cleanup=whitespace", "--file=-").withInput(message))
}

func rejection(stdout string, err error) error {
	if failure, ok := errors.AsType[*CommandError](err); ok {
		return &RejectedError{cmp.Or(strings.TrimSpace(stdout+failure.Stderr), "(it printed nothing)")}
	}
	return err
}

// finishCommit brings the user's index up to a commit made from another one.
func (r *Repo) finishCommit(intent commitIntent, commit string) (CommitResult, error) {
	paths, err := r.ChangedPaths(intent.Parent, commit)
	if err == nil && intent.Commit == "" {
		if err = r.matchIndex(commit, paths); err == nil {
			intent.Commit = commit
			err = r.lastCommit().write(intent)
		}
	}
	return CommitResult{Status: Committed, Commit: commit, Paths: paths}, err
}

// recognise returns the result of this same call, if it has made its commit
// already, and whether that was in an earlier try of this job.
func (r *Repo) recognise(options CommitOptions, head string) (_ CommitResult, repeated bool, _ error) {
	intent, found, err := r.lastCommit().read()
	if !found || intent.Base != options.Base || intent.Message != options.Message {
		return CommitResult{}, false, err
	}
	repeated = slices.Contains(options.Repeats, intent.Job)
	// By hand, a second commit with the same message is not a repeat.
	if intent.Commit != "" && !repeated && (intent.Commit != head || options.Base == "") {
		return CommitResult{}, false, nil
	}
	made, err := r.Log(head, intent.Parent)
	if err != nil || len(made) == 0 || !intent.madeAs(made[0]) {
		return CommitResult{}, false, err
	}
	result, err := r.finishCommit(intent, made[0].Hash)
	return result, repeated, err
}

// madeAs tells the intended commit from one that the user made after a KILL.
// A hook may have added to its subject.
func (intent commitIntent) madeAs(c Commit) bool {
	subject, _, _ := strings.Cut(intent.Message, "\n")
	return c.Hash == intent.Commit || intent.Commit == "" && c.firstParent() == intent.Parent && strings.Contains(c.Subject, strings.TrimSpace(subject))
}

// withoutTheirs drops the user's paths that the work has left as it found
// them, and fails on the others.
func (r *Repo) withoutTheirs(options CommitOptions, paths []string) ([]string, error) {
	include, err := r.Globs(options.Include)
	if err != nil {
		return nil, err
	}
	theirs := newPathSet(options.Theirs)
	ours := lists.Filter(paths, func(path string) bool { return !theirs.covers(path) || include.Match(path) })
	if len(ours) == len(paths) {
		return ours, nil
	}
	then, now, err := r.since(options.Work)
	if err != nil {
		return nil, err
	}
	differs, isOurs := withParents(slices.Values(slices.Concat(now.Changed, then.tangled))), newPathSet(ours)
	if mixed := lists.Filter(paths, func(path string) bool { return !isOurs[path] && differs[path] }); len(mixed) > 0 {
		return nil, &MixedError{mixed}
	}
	return ours, nil
}

// whyNothing tells work that somebody has committed from no work at all.
func (r *Repo) whyNothing(base, head string, pick func(string) bool) (CommitResult, error) {
	nothing := CommitResult{Status: NothingToCommit}
	if base == "" {
		return nothing, nil
	}
	then, err := r.LoadSnapshot(base)
	if err != nil {
		return nothing, err
	}
	paths, err := r.ChangedPaths(then.Head, head)
	if paths = lists.Filter(paths, pick); len(paths) == 0 {
		return nothing, err
	}
	return CommitResult{Status: AlreadyCommitted, Commit: head, Paths: paths}, nil
}
