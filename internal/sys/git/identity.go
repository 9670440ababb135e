package git

import (
	"errors"
	"strings"
)

var ralphIdentity = []string{
	"GIT_AUTHOR_NAME=ralph", "GIT_AUTHOR_EMAIL=ralph@localhost", "GIT_COMMITTER_NAME=ralph", "GIT_COMMITTER_EMAIL=ralph@localhost",
}

// Author returns who the user's commits are by, as settings of git's. It is empty if git knows of nobody.
func (r *Repo) Author() map[string]string {
	ident, _ := r.git("var", "GIT_AUTHOR_IDENT").line()
	name, rest, known := strings.Cut(ident, " <")
	if !known {
		return nil
	}
	email, _, _ := strings.Cut(rest, ">")
	return map[string]string{"user.name": name, "user.email": email}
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

func (r *Repo) signs() bool {
	setting, _ := r.git("config", "--type=bool", "commit.gpgSign").line()
	return setting == "true"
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
