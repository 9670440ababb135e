package tend

import (
	"context"
	"errors"
	"slices"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/forge"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
)

// A look is one pass over the forge. It asks each question once, for all the entries.
type look struct {
	*delivery.Route
	repo *git.Repo
	// clean holds the pairs of commits that are known to merge. It outlasts the pass.
	clean map[[2]string]bool
	// merged holds the branches of the entries that have been merged.
	merged  map[string]bool
	tips    map[string]string
	checks  map[string][]forge.Check
	writers map[string]bool
}

func (t *Tender) newLook(q *stored.Queue) look {
	l := look{
		repo: t.Repo, clean: t.clean,
		merged: map[string]bool{}, tips: map[string]string{}, checks: map[string][]forge.Check{}, writers: map[string]bool{},
	}
	for _, e := range q.Entries {
		l.merged[e.Branch()] = opened(e) && e.Pull.Fate == stored.Merged
	}
	return l
}

// once returns what is known of a key, or else asks.
func once[T any](ctx context.Context, known map[string]T, key string, ask func(context.Context, string) (T, error)) (T, error) {
	answer, asked := known[key]
	if asked {
		return answer, nil
	}
	answer, err := ask(ctx, key)
	if err == nil {
		known[key] = answer
	}
	return answer, err
}

// retarget moves a pull request off the branch of an entry that has been merged.
func (l look) retarget(ctx context.Context, e stored.Entry, pull forge.Pull) (forge.Pull, error) {
	if pull.State != forge.Open || !l.merged[pull.Base] || pull.Base == e.Onto() {
		return pull, nil
	}
	pull.Base = e.Onto()
	return l.Forge.EditPull(ctx, pull.Number, pull.Proposal)
}

// at goes no deeper than the entry's state can use.
func (l look) at(ctx context.Context, e stored.Entry, pull forge.Pull) (s Sight, err error) {
	if s.Pull = pull; pull.State != forge.Open || e.Round() != nil || e.Proof == nil {
		return s, nil
	}
	if s.Base, err = once(ctx, l.tips, pull.Base, l.FetchBase); err != nil {
		return s, err
	}
	if s.Theirs, err = l.theirs(ctx, e, pull); err != nil || s.Theirs != "" {
		return s, err
	}
	// What CI and people say of an older head is not about the work as it stands.
	if e.State != stored.Done || pull.Head != e.Proof.Head {
		return s, nil
	}
	if err := l.compare(e, &s); err != nil || s.Behind != "" {
		return s, err
	}
	var failuresErr error
	s.Failures, failuresErr = l.failures(ctx, e, s.Base)
	s.Comments, err = l.comments(ctx, e)
	return s, errors.Join(failuresErr, err)
}

func (l look) theirs(ctx context.Context, e stored.Entry, pull forge.Pull) (string, error) {
	if pull.Head == e.Proof.Head || pull.Head == e.Pull.Head {
		return "", nil
	}
	// The forge's word may lag a push, so git is asked.
	tip, err := l.Fetch(ctx, e.Branch())
	if err != nil || tip == "" || tip == e.Pull.Head || l.repo.Contains(e.Proof.Head, tip) {
		return "", err
	}
	return tip, nil
}

func (l look) compare(e stored.Entry, s *Sight) error {
	pair := [2]string{e.Proof.Head, s.Base}
	if l.clean[pair] {
		return nil
	}
	conflicts, err := l.repo.Conflicts(e.Proof.Head, s.Base)
	switch s.Conflicts = len(conflicts) > 0; {
	case err != nil:
		return err
	case s.Conflicts:
		s.Behind = "the branch conflicts with " + s.Pull.Base
	case !l.repo.Contains(e.Proof.Head, s.Base) && !l.repo.Contains(s.Base, e.From):
		s.Behind = s.Pull.Base + " lacks the commit that the branch began at, as after a squash"
	default:
		l.clean[pair] = true
	}
	return nil
}

func (l look) failures(ctx context.Context, e stored.Entry, base string) (failures []Failure, _ error) {
	checks, err := l.Forge.Checks(ctx, e.Proof.Head)
	if err != nil {
		return nil, err
	}
	for _, check := range checks {
		f := Failure{Check: check, Key: git.ShortHash(e.Proof.Head) + " " + check.Name}
		if check.Result != forge.Failed || check.Name == delivery.StatusName || slices.Contains(e.Pull.Heard, f.Key) {
			continue
		}
		if f.AtBase, err = l.result(ctx, base, check.Name); err != nil {
			return nil, err
		}
		if f.AtStart, err = l.result(ctx, e.From, check.Name); err != nil {
			return nil, err
		}
		if f.ours() {
			if f.Log, err = l.Forge.Log(ctx, check); err != nil {
				return nil, err
			}
		}
		failures = append(failures, f)
	}
	return failures, nil
}

// result returns "" for a check that has not been run on a commit.
func (l look) result(ctx context.Context, commit, name string) (forge.Result, error) {
	checks, err := once(ctx, l.checks, commit, l.Forge.Checks)
	if at := slices.IndexFunc(checks, func(c forge.Check) bool { return c.Name == name }); at >= 0 {
		return checks[at].Result, nil
	}
	return "", err
}

func (l look) comments(ctx context.Context, e stored.Entry) (unheard []Comment, _ error) {
	comments, err := l.Forge.Comments(ctx, e.Pull.Number)
	if err != nil {
		return nil, err
	}
	for _, c := range comments {
		if slices.Contains(e.Pull.Heard, c.ID) {
			continue
		}
		writer, err := once(ctx, l.writers, c.Author, l.Forge.MayWrite)
		if err != nil {
			return nil, err
		}
		unheard = append(unheard, Comment{c, writer})
	}
	return unheard, nil
}
