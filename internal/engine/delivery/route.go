// Package delivery takes a finished branch to a pull request.
//
// [Connect] and [Route.Claim] come before the branch's first turn, and
// [Route.Deliver] after its last. Each may be repeated, after a KILL or a
// [forge.UnavailableError], and does nothing twice.
package delivery

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lazy"
)

// A Route is the way from a repository to its forge. It is safe for concurrent
// use, on different branches.
type Route struct {
	Forge   forge.Forge
	Address forge.Address
	// Default is the forge's default branch.
	Default string

	repo   *git.Repo
	remote git.Remote
	token  forge.Token
	pin    pin
}

// Connect finds the forge and the token, and sees that the one takes the other.
func Connect(ctx context.Context, repo *git.Repo, settings hats.Forge) (*Route, error) {
	r, err := reach(ctx, repo, settings)
	if err != nil {
		return nil, err
	}
	return r, r.pin.save(repo)
}

// Check fails as Connect would, and writes nothing.
func Check(ctx context.Context, repo *git.Repo, settings hats.Forge) error {
	_, err := reach(ctx, repo, settings)
	return err
}

func reach(ctx context.Context, repo *git.Repo, settings hats.Forge) (*Route, error) {
	r, err := find(ctx, repo, settings)
	if err != nil {
		return nil, err
	}
	found, err := r.Forge.Repository(ctx)
	if _, refused := errors.AsType[*forge.RefusedError](err); refused {
		return nil, fmt.Errorf("cannot open %s with the token from %s: %w; check both", r.Address, r.token.Source, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Address, err)
	} else if found.ReadOnly {
		return nil, fmt.Errorf("the token from %s may not push to %s; give ralph one that may", r.token.Source, r.Address)
	}
	r.Default = found.DefaultBranch
	return r, nil
}

func find(ctx context.Context, repo *git.Repo, settings hats.Forge) (r *Route, err error) {
	if repo == nil {
		return nil, errors.New("a pull request needs a git repository with a remote")
	}
	r = &Route{repo: repo}
	if r.remote, err = repo.Origin(); err != nil {
		return nil, err
	}
	if r.Address, err = forge.Locate(ctx, settings, r.remote.URL); err != nil {
		return nil, err
	}
	if r.pin, err = pinOf(r.Address, r.remote); err != nil {
		return nil, err
	}
	if err := r.pin.check(repo); err != nil {
		return nil, err
	}
	if r.token, err = forge.FindToken(ctx, r.Address); err != nil {
		return nil, err
	}
	if r.Address.Serves(r.remote.URL) {
		r.remote.URL, r.remote.Header = anonymous(r.remote.URL), r.token.GitHeader()
	}
	r.Forge = forge.New(r.Address, r.token)
	return r, nil
}

// anonymous takes the name and password out of a URL.
func anonymous(remote string) string {
	u, err := url.Parse(remote)
	if err != nil || u.User == nil {
		return remote
	}
	u.User = nil
	return u.String()
}

// Fetch returns the commit that the remote has for a branch, or "" if it has none.
func (r *Route) Fetch(ctx context.Context, branch string) (tip string, err error) {
	err = r.transfer(func() error {
		tip, err = r.remote.Fetch(ctx, branch)
		return err
	})
	return tip, err
}

// FetchBase is Fetch for a branch that must be there.
func (r *Route) FetchBase(ctx context.Context, branch string) (string, error) {
	tip, err := r.Fetch(ctx, branch)
	if err == nil && tip == "" {
		err = fmt.Errorf("%s has no branch %s for a pull request to go into; push it first", r.Address, branch)
	}
	return tip, err
}

// lasting is what git says of a failure that waiting does not mend.
var lasting = lazy.Compile(`(?i)authentication failed|could not read (username|password)|permission.* denied|error: (30.|40[0134]|413|422)|HTTP (40[0134]|413)|` +
	`not found|does not appear to be a git repository|host key verification|certificate`)

// transfer runs git against the remote, unless its way there has been changed.
func (r *Route) transfer(run func() error) error {
	if now, err := pinOf(r.Address, r.remote); err != nil {
		return err
	} else if now != r.pin {
		return r.pin.differs(now, r.repo)
	}
	err := run()
	if failure, ok := errors.AsType[*git.CommandError](err); ok && !lasting().MatchString(failure.Stderr) {
		return &forge.UnavailableError{Cause: err}
	}
	return err
}

// SetNote is the forge's, for a text that may hold an agent's words.
func (r *Route) SetNote(ctx context.Context, number int, markdown string) error {
	return r.Forge.SetNote(ctx, number, r.token.Hide(markdown))
}
