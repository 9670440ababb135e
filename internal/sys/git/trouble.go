package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"

	"github.com/ralph/ralph/internal/sys/files"
)

// A TroubleError is a state of the repository, or of git's settings, that only
// its owner can mend. No change to the project's files would help.
type TroubleError struct {
	Cause, Cure string
	// Refusal is the commit that it stopped, if it stopped one.
	Refusal error
}

func (e *TroubleError) Error() string { return e.Cause + ": " + e.Cure }
func (e *TroubleError) Unwrap() error { return e.Refusal }

// operation names the git command that is half done here, or returns "".
func (r *Repo) operation() string {
	for _, operation := range [][2]string{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if files.Exists(filepath.Join(r.GitDir, operation[0])) {
			return operation[1]
		}
	}
	if step, _, _ := strings.Cut(firstLine(filepath.Join(r.GitDir, "sequencer", "todo")), " "); step != "" {
		return strings.Replace(step, "pick", "cherry-pick", 1)
	}
	return ""
}

// Unfinished returns a *TroubleError while a merge, a rebase or the like is half done.
func (r *Repo) Unfinished() error {
	operation := r.operation()
	switch {
	case operation != "":
		what := strings.Replace(operation, "am", "`git am`", 1)
		return &TroubleError{Cause: fmt.Sprintf("a %s is under way in %s", what, r.Top), Cure: "finish it, or run `git " + operation + " --abort`"}
	case files.Exists(filepath.Join(r.GitDir, "BISECT_START")) && !strings.HasPrefix(firstLine(filepath.Join(r.GitDir, "HEAD")), "ref:"):
		return &TroubleError{Cause: "a bisection is under way in " + r.Top, Cure: "end it with `git bisect reset`"}
	}
	return nil
}

// lockPatience is how long a git that is at work is given to release a lock.
func lockPatience() backoff.BackOff {
	return backoff.WithMaxRetries(backoff.NewConstantBackOff(50*time.Millisecond), 100)
}

// Locked returns a *TroubleError for a lock that would stop a commit, and that does not go away.
func (r *Repo) Locked() error {
	locks := []string{r.indexLock()}
	// The locks of a fast-forward that was killed are cleared when it is resumed.
	if !r.pendingForward().exists() {
		branch := strings.TrimPrefix(firstLine(filepath.Join(r.GitDir, "HEAD")), "ref: ")
		locks = append(locks, filepath.Join(r.GitDir, "HEAD.lock"), filepath.Join(r.CommonDir, branch+".lock"))
	}
	return backoff.Retry(func() error {
		for _, lock := range locks {
			if owner, _ := os.Readlink(lock); owner != lockOwner && files.Exists(lock) {
				return staleLock(lock)
			}
		}
		return nil
	}, lockPatience())
}

func staleLock(lock string) error {
	return &TroubleError{Cause: "the repository is locked", Cure: "if no git is running, delete " + lock}
}

// Borrowed returns a *TroubleError in a plain copy of a linked worktree, whose
// HEAD and index are still the original's.
func (r *Repo) Borrowed() error {
	original := folderOf(r.GitDir)
	if r.GitDir == r.CommonDir || original == "" || files.RealPath(original) == files.RealPath(r.Top) || LinkedDir(original) == "" {
		return nil
	}
	return &TroubleError{
		Cause: fmt.Sprintf("%s is a copy of the worktree %s, and would commit there", r.Top, original),
		Cure:  "work in that one, or make another with `git worktree add`",
	}
}

// CannotSign returns a *TroubleError if commits are to be signed, and signing
// fails. It finds out by signing a commit that is on no branch.
func (r *Repo) CannotSign() error {
	if !r.signs() {
		return nil
	}
	err := r.identified(r.git("commit-tree", "-S", "-m", "ralph: a trial of signing", r.orEmpty(""))).run()
	if failure, ok := errors.AsType[*CommandError](err); ok {
		return cannotSign(failure)
	}
	return err
}

func cannotSign(failure *CommandError) error {
	return &TroubleError{
		Cause: "git cannot sign a commit (" + strings.Join(strings.Fields(failure.Stderr), " ") + ")",
		Cure:  "unlock your key so that it needs no terminal, or run `git config commit.gpgsign false`",
	}
}

// HasIdentity reports that git knows whom to name in a commit.
func (r *Repo) HasIdentity() bool {
	return r.git("var", "GIT_AUTHOR_IDENT").run() == nil && r.git("var", "GIT_COMMITTER_IDENT").run() == nil
}

// StandInIdentity returns the variables that let git commit where it knows of nobody, and else none.
func (r *Repo) StandInIdentity() []string {
	if r.HasIdentity() {
		return nil
	}
	return ralphIdentity
}

func (r *Repo) identified(c call) call { return c.withEnv(r.StandInIdentity()...) }

// diagnose tells git's own trouble from a hook's refusal of a commit.
func (r *Repo) diagnose(err error) error {
	if _, rejected := errors.AsType[*RejectedError](err); !rejected {
		return err
	}
	if trouble, ok := errors.AsType[*TroubleError](cmp.Or(r.Locked(), r.CannotSign())); ok {
		trouble.Refusal = err
		return trouble
	}
	return err
}

func (r *Repo) signs() bool {
	setting, _ := r.git("config", "--type=bool", "commit.gpgSign").line()
	return setting == "true"
}
