package delivery

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/view/report"
)

// Work is a branch that is ready to be shown.
type Work struct {
	// Branch must be claimed. A Base other than the last retargets its pull request.
	Branch, Base string
	// Title, if empty, is taken from the run's prompt.
	Title string
	// Issue is the one that a merge closes, or 0.
	Issue int
	// Replaces is a closed pull request of the branch that is to be followed by a new one, or 0.
	Replaces int
	Report   *report.Report
	// Proof names the commit that is pushed.
	Proof queue.Proof
}

var (
	// ErrMoved says that somebody else has pushed commits which the work lacks.
	ErrMoved = errors.New("somebody else has pushed to it; merge their commits into the branch")
	// ErrEmpty says that the base has all of the work.
	ErrEmpty = errors.New("it has no commit that its base lacks, so there is nothing to open a pull request for")
)

// Deliver pushes a branch, gives its head a status, and opens or updates its pull
// request. One that is merged or closed is returned as it is, and nothing is pushed.
func (r *Route) Deliver(ctx context.Context, w Work) (forge.Pull, error) {
	c, err := claimOn(r.repo, w.Branch)
	if err != nil {
		return forge.Pull{}, err
	} else if c.Base == "" {
		return forge.Pull{}, fmt.Errorf("ralph pushes only the branches that it has made, and %s is not one", w.Branch)
	}
	c.Replaced = w.Replaces
	pull, err := r.pullOf(ctx, w.Branch, c)
	status, proposal := w.status(r.token.Hide), w.proposal(r.token.Hide)
	// What people have changed since, such as the draft, stays until there is news.
	told := digest(w.Proof.Head, status, proposal)
	if err != nil || pull.Number != 0 && (pull.State != forge.Open || c.Told == told) {
		return pull, err
	}
	// A person, or the forge, may have chosen another title or base.
	if pull.Number != 0 {
		proposal.Title = pull.Title
		if w.Base == c.Base {
			proposal.Base = pull.Base
		}
	}
	if err := r.push(ctx, w, proposal.Base, &c); err != nil {
		return pull, err
	}
	if err := r.Forge.SetStatus(ctx, w.Proof.Head, status); err != nil {
		return pull, fmt.Errorf("setting the status %s: %w", StatusName, err)
	}
	if pull, err = r.propose(ctx, w.Branch, pull, proposal, c); err != nil {
		return pull, fmt.Errorf("the pull request for %s: %w", w.Branch, err)
	}
	pull.Head = w.Proof.Head
	c.Base, c.Number, c.Told = w.Base, pull.Number, told
	return pull, c.save(r.repo, w.Branch)
}

// PullOf returns the pull request of a branch of ralph's, or the zero one.
func (r *Route) PullOf(ctx context.Context, branch string) (forge.Pull, error) {
	c, err := claimOn(r.repo, branch)
	if err != nil || c.Base == "" {
		return forge.Pull{}, err
	}
	return r.pullOf(ctx, branch, c)
}

func (r *Route) pullOf(ctx context.Context, branch string, c claim) (forge.Pull, error) {
	if c.Number != 0 && c.Number != c.Replaced {
		return r.Forge.Pull(ctx, c.Number)
	}
	pull, err := r.Forge.FindPull(ctx, branch)
	// An earlier branch may have had the name.
	if errors.Is(err, forge.ErrNotFound) || err == nil && pull.State != forge.Open && (pull.Number == c.Replaced || !slices.Contains(c.Pushed, pull.Head)) {
		return forge.Pull{}, nil
	}
	return pull, err
}

func (r *Route) propose(ctx context.Context, branch string, pull forge.Pull, p forge.Proposal, c claim) (forge.Pull, error) {
	if pull.Number == 0 {
		opened, err := r.Forge.OpenPull(ctx, branch, p)
		if _, refused := errors.AsType[*forge.RefusedError](err); refused {
			// A request that a killed ralph had sent may have arrived meanwhile.
			if late, _ := r.pullOf(ctx, branch, c); late.State == forge.Open {
				return late, nil
			}
		}
		return opened, err
	}
	return r.Forge.EditPull(ctx, pull.Number, p)
}

// push overwrites no commit but ralph's own.
func (r *Route) push(ctx context.Context, w Work, base string, c *claim) error {
	head := w.Proof.Head
	tip, err := r.Fetch(ctx, w.Branch)
	if err != nil || tip == head {
		return err
	}
	if tip != "" && !slices.Contains(c.Pushed, tip) && !r.repo.Contains(head, tip) {
		return fmt.Errorf("%s was not pushed: %w", w.Branch, ErrMoved)
	}
	if onto, err := r.FetchBase(ctx, base); err != nil {
		return err
	} else if r.repo.Contains(onto, head) {
		return fmt.Errorf("%s was not pushed: %w", w.Branch, ErrEmpty)
	}
	if err := r.checkPrivacy(*c, w.Branch, head); err != nil {
		return err
	}
	if err := r.remote.AskHook(ctx, w.Branch, head, tip); err != nil {
		return err
	}
	c.Pushed = append(slices.DeleteFunc(c.Pushed, func(commit string) bool { return commit != tip }), head)
	if err := c.save(r.repo, w.Branch); err != nil {
		return err
	}
	return r.transfer(func() error { return r.remote.Push(ctx, w.Branch, head, tip) })
}
