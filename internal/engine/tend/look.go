package tend

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/engine/delivery"
	"github.com/ralph/ralph/internal/engine/forge"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
)

// A look is one pass over the forge. It asks each question once, for all the entries.
type look struct {
	*delivery.Route
	repo *git.Repo
	// queue is as it was when the pass began.
	queue *stored.Queue
	// clean holds the merges that are known to have no conflict. It outlasts the pass.
	clean   map[git.Merge]bool
	tips    map[string]string
	checks  map[string][]forge.Check
	writers map[string]bool
}

func (t *Tender) newLook(q *stored.Queue) look {
	return look{
		Route: t.Route, repo: t.Repo, queue: q, clean: t.clean,
		tips: map[string]string{}, checks: map[string][]forge.Check{}, writers: map[string]bool{},
	}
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

// at goes no deeper than the entry's state can use.
func (l look) at(ctx context.Context, e stored.Entry) (s Sight, err error) {
	if s.Pull, err = l.retargeted(ctx, e); err != nil {
		return s, err
	}
	if s.Pull.State != forge.Open {
		s.Orphaned, err = l.orphaned(ctx, s.Pull)
		return s, err
	}
	if e.Proof == nil || e.Round() != nil && !stuckOnTheirs(e) {
		return s, nil
	}
	if s.Base, err = once(ctx, l.tips, s.Pull.Base, l.FetchBase); err != nil {
		return s, err
	}
	if s.Theirs, err = l.theirs(ctx, e, s.Pull); err != nil || s.Theirs != "" {
		return s, err
	}
	// What CI and people say of an older head is not about the work as it stands.
	if e.State != stored.Done || !e.Delivered() || s.Pull.Head != e.Proof.Head {
		return s, nil
	}
	if err := l.compare(e, &s); err != nil || s.Behind != "" {
		return s, err
	}
	if s.Failures, err = l.failures(ctx, e, s.Base); err != nil {
		return s, err
	}
	s.Comments, err = l.comments(ctx, e)
	return s, err
}

// retargeted returns an entry's pull request, once that is off the branch of an entry that has been merged.
func (l look) retargeted(ctx context.Context, e stored.Entry) (forge.Pull, error) {
	pull, err := l.Forge.Pull(ctx, e.Pull.Number)
	parent := l.mergedFrom(pull.Base)
	if err != nil || pull.State != forge.Open || parent == nil {
		return pull, err
	}
	for range l.queue.Entries {
		pull.Base = parent.Pull.Base
		if parent = l.mergedFrom(pull.Base); parent == nil {
			break
		}
	}
	return l.Forge.EditPull(ctx, pull.Number, pull.Proposal)
}

// orphaned reports that a pull request was closed by the deletion of its base, as that was merged.
func (l look) orphaned(ctx context.Context, pull forge.Pull) (bool, error) {
	const together = 30 * time.Second
	parent := l.mergedFrom(pull.Base)
	if pull.State != forge.Closed || parent == nil {
		return false, nil
	}
	merged, err := l.Forge.Pull(ctx, parent.Pull.Number)
	if gap := pull.Ended.Sub(merged.Ended); err != nil || pull.Ended.IsZero() || gap < 0 || gap > together {
		return false, err
	}
	tip, err := l.Fetch(ctx, pull.Base)
	return tip == "", err
}

// mergedFrom returns the merged entry that a branch belongs to, or nil.
func (l look) mergedFrom(branch string) *stored.Entry {
	return l.merged(func(e stored.Entry) bool { return e.Branch() == branch })
}

func (l look) merged(matches func(stored.Entry) bool) *stored.Entry {
	if at := slices.IndexFunc(l.queue.Entries, func(e stored.Entry) bool { return e.Merged() && matches(e) }); at >= 0 {
		return &l.queue.Entries[at]
	}
	return nil
}

func (l look) theirs(ctx context.Context, e stored.Entry, pull forge.Pull) (string, error) {
	last := e.Pull.Head
	if stuckOnTheirs(e) {
		last = e.Proof.Head
	}
	if pull.Head == last || pull.Head == e.Proof.Head {
		return "", nil
	}
	// The forge's word may lag a push, so git is asked.
	tip, err := l.Fetch(ctx, e.Branch())
	// Work that is on its way may have the tip already. Otherwise an older tip means that they have taken commits back.
	if err != nil || tip == last || last != e.Proof.Head && l.repo.Contains(e.Proof.Head, tip) {
		return "", err
	}
	return tip, nil
}

// compare finds out whether the base must be merged in.
func (l look) compare(e stored.Entry, s *Sight) error {
	if l.repo.Contains(e.Proof.Head, s.Base) {
		return nil
	}
	if !l.repo.Contains(s.Base, e.From) {
		s.Behind = s.Pull.Base + " lacks the commit that the branch began at, as after a squash"
		if parent := l.merged(func(m stored.Entry) bool { return m.Pull.Base == s.Pull.Base && l.repo.Contains(m.Pull.Head, e.From) }); parent != nil {
			s.Squashed = parent.Pull.Head
		}
	}
	merge := git.Merge{Ours: e.Proof.Head, Theirs: s.Base, Squashed: s.Squashed}
	if l.clean[merge] {
		return nil
	}
	conflicts, err := l.repo.Conflicts(merge)
	if len(conflicts) > 0 {
		s.Conflicts, s.Behind = true, "the branch conflicts with "+s.Pull.Base
	} else if err == nil {
		l.clean[merge] = true
	}
	return err
}

func (l look) failures(ctx context.Context, e stored.Entry, base string) (failures []Failure, _ error) {
	checks, err := l.Forge.Checks(ctx, e.Proof.Head)
	if err != nil {
		return nil, err
	}
	for _, check := range checks {
		f := Failure{Check: check, Key: git.ShortHash(e.Proof.Head) + " " + check.Name}
		if check.Result != forge.Failed || check.Name == delivery.StatusName || e.Pull.Heard(f.Key) {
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
		if e.Pull.Heard(c.ID) {
			continue
		}
		writer, err := once(ctx, l.writers, c.Author, l.Forge.MayWrite)
		if err != nil {
			return nil, err
		}
		c.Body = strings.TrimSpace(visible(c.Body))
		unheard = append(unheard, Comment{c, writer})
	}
	return unheard, nil
}
