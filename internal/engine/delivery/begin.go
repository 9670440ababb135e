package delivery

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/forge"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/tools/plan"
)

// A Beginning says where a run in the checkout works.
type Beginning struct {
	Branch, Base string
	// From is the commit at which to make the branch. It is "" if the branch is here already.
	From string
	// Resumed reports that an earlier run has worked there.
	Resumed bool
}

// Begin claims a branch for an objective: the one named, or else one of its own
// choosing. The same objective gets the same branch until its pull request is closed.
func (r *Route) Begin(ctx context.Context, objective hats.RunInfo, named string) (b Beginning, err error) {
	title := TitleOf(objective.Prompt, objective.PromptPath)
	subject := digest(cmp.Or(objective.PromptPath, objective.Prompt), title)
	b.Branch = named
	if named == "" {
		if b.Branch, err = r.nameFor(ctx, title, subject); err != nil {
			return b, err
		}
	}
	c, err := claimOn(r.repo, b.Branch)
	local, tipErr := r.repo.Tip(b.Branch)
	if err := cmp.Or(err, tipErr); err != nil {
		return b, err
	}
	if c.Base == "" && local != "" {
		return b, fmt.Errorf("%s is a branch of yours, and ralph pushes only those that it has made; name a new one, or leave out --branch", b.Branch)
	}
	b.Base, b.Resumed = c.Base, local != ""
	if b.Resumed {
		return b, nil
	}
	if b.From, err = r.Fetch(ctx, b.Branch); err != nil {
		return b, err
	} else if b.From != "" {
		b.Resumed = true
		return b, r.Claim(ctx, b.Branch, b.Base)
	}
	// The checkout may still be on the last run's branch.
	current, _ := r.repo.Branch()
	if b.Base, b.From, err = r.BaseFor(ctx, cmp.Or(r.Base(current), current)); err != nil {
		return b, err
	}
	return b, stake(r.repo, b.Branch, claim{Base: b.Base, Subject: subject})
}

// BaseFor returns the remote's branch that work on a revision goes into, and the
// commit to begin at. Where the remote has no such branch it is the default one.
func (r *Route) BaseFor(ctx context.Context, rev string) (base, from string, err error) {
	if base = r.Local(rev); base != "" {
		if from, err = r.Fetch(ctx, base); err != nil || from != "" {
			return base, from, err
		}
	}
	if from, err = r.FetchBase(ctx, r.Default); err != nil || rev == "" {
		return r.Default, from, err
	}
	// A tag or a commit is meant as it is, if the remote has it.
	branch, _ := r.repo.Tip(rev)
	if commit, _ := r.repo.Resolve(rev); branch == "" && commit != "" && r.repo.Contains(from, commit) {
		from = commit
	}
	return r.Default, from, nil
}

// Local takes the remote's name off a branch's.
func (r *Route) Local(branch string) string { return strings.TrimPrefix(branch, r.remote.Name+"/") }

func (r *Route) nameFor(ctx context.Context, title, subject string) (string, error) {
	stem := ownPrefix + git.RefName(plan.Slug(title))
	for n, name := 2, stem; ; n, name = n+1, fmt.Sprint(stem, "-", n) {
		if fits, err := r.fits(ctx, name, subject); err != nil || fits {
			return name, err
		}
	}
}

// fits reports that a name is free, or is that of this subject's unfinished branch.
func (r *Route) fits(ctx context.Context, name, subject string) (bool, error) {
	c, err := claimOn(r.repo, name)
	if err != nil || c.Base != "" && c.Subject != subject {
		return false, err
	}
	if c.Base != "" {
		pull, err := r.pullOf(ctx, name, c)
		return pull.Number == 0 || pull.State == forge.Open, err
	}
	if local, err := r.repo.Tip(name); err != nil || local != "" {
		return false, err
	}
	remote, err := r.Fetch(ctx, name)
	return remote == "", err
}
