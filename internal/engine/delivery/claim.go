package delivery

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
)

// ownPrefix begins the names that ralph gives its branches.
const ownPrefix = "ralph/"

// A claim makes a branch ralph's to push.
type claim struct {
	Base string `json:"base"`
	// Subject is a digest of what `ralph run --pr` was asked.
	Subject string `json:"subject,omitempty"`
	// Private holds the tips of the user's branches when the work began.
	Private []string `json:"private,omitempty"`
	// Pushed holds the last commit that ralph pushed, and any that it was about to.
	Pushed []string `json:"pushed,omitempty"`
	Number int      `json:"number,omitempty"`
	// Replaced is the number of a closed pull request that no longer counts.
	Replaced int `json:"replaced,omitempty"`
	// Told is a digest of all that the forge was last told.
	Told string `json:"told,omitempty"`
}

func (r *Route) claimFile(branch string) string {
	return filepath.Join(r.repo.CommonDir, "ralph", "pulls", url.PathEscape(branch)+".json")
}

// claimOn returns the zero claim for a branch that is not ralph's.
func (r *Route) claimOn(branch string) (c claim, _ error) {
	err := load(r.claimFile(branch), &c)
	return c, err
}

// Base returns the branch that a claimed one goes into, or "".
func (r *Route) Base(branch string) string {
	c, _ := r.claimOn(branch)
	return c.Base
}

// Claim makes a branch ralph's own, unless the remote has one of that name.
func (r *Route) Claim(ctx context.Context, branch, base string) error {
	if c, err := r.claimOn(branch); err != nil || c.Base != "" {
		return err
	}
	if tip, err := r.Fetch(ctx, branch); err != nil {
		return err
	} else if tip != "" {
		return fmt.Errorf("%s has a branch %s that ralph did not push from here, and so leaves alone; delete it there, or begin again under another name", r.Address, branch)
	}
	return r.stake(branch, claim{Base: base})
}

func (r *Route) stake(branch string, c claim) error {
	refs, err := r.repo.Refs("refs/heads/")
	if err != nil {
		return err
	}
	for _, ref := range refs {
		if name := strings.TrimPrefix(ref.Name, "refs/heads/"); !strings.HasPrefix(name, ownPrefix) && r.Base(name) == "" {
			c.Private = append(c.Private, ref.Commit)
		}
	}
	return store(r.claimFile(branch), c)
}

// Adopt takes over the claim on an entry's branch from another clone, which has
// delivered it or planned to. Private holds commits that may be the user's own.
func Adopt(repo *git.Repo, e queue.Entry, private ...string) error {
	r := &Route{repo: repo}
	c, err := r.claimOn(e.Branch())
	if err != nil {
		return err
	}
	c.Base, c.Number, c.Private = e.Pull.Base, e.Pull.Number, append(c.Private, private...)
	// A delivery that was cut short may have pushed the one that was proved.
	c.Pushed = slices.DeleteFunc([]string{e.Pull.Head, e.LastTip()}, func(commit string) bool { return commit == "" })
	return store(r.claimFile(e.Branch()), c)
}

// checkPrivacy refuses a head that would take a commit of the user's off the machine.
func (r *Route) checkPrivacy(c claim, branch, head string) error {
	leaving, err := r.remote.Unpublished(head)
	if err != nil {
		return err
	}
	theirs, err := r.remote.Unpublished(c.Private...)
	if err != nil {
		return err
	}
	if leaving = slices.DeleteFunc(leaving, func(commit string) bool { return !slices.Contains(theirs, commit) }); len(leaving) > 0 {
		return fmt.Errorf("%s holds %s of yours that the remote lacks, such as %s, so it was not pushed; push yours first, or rebase the branch without them",
			branch, phrase.Count(len(leaving), "commit"), git.ShortHash(leaving[0]))
	}
	return nil
}
