package git

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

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
