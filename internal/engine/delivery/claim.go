package delivery

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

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

func claimFile(repo *git.Repo, branch string) string {
	return filepath.Join(repo.CommonDir, "ralph", "pulls", url.PathEscape(branch)+".json")
}

// claimOn returns the zero claim for a branch that is not ralph's.
func claimOn(repo *git.Repo, branch string) (c claim, _ error) {
	err := load(claimFile(repo, branch), &c)
	return c, err
}

func (c claim) save(repo *git.Repo, branch string) error { return store(claimFile(repo, branch), c) }

// Base returns the branch that a claimed one goes into, or "".
func (r *Route) Base(branch string) string {
	c, _ := claimOn(r.repo, branch)
	return c.Base
}

// Claim makes a branch ralph's own, unless the remote has one of that name.
func (r *Route) Claim(ctx context.Context, branch, base string) error {
	if c, err := claimOn(r.repo, branch); err != nil || c.Base != "" {
		return err
	}
	if tip, err := r.Fetch(ctx, branch); err != nil {
		return err
	} else if tip != "" {
		return fmt.Errorf("%s has a branch %s that ralph did not push from here, and so leaves alone; delete it there, or begin again under another name", r.Address, branch)
	}
	return stake(r.repo, branch, claim{Base: base})
}

// stake saves a new claim, with the tips that the user's branches have now.
func stake(repo *git.Repo, branch string, c claim) error {
	refs, err := repo.Refs("refs/heads/")
	if err != nil {
		return err
	}
	for _, ref := range refs {
		name := strings.TrimPrefix(ref.Name, "refs/heads/")
		if other, _ := claimOn(repo, name); other.Base == "" && !strings.HasPrefix(name, ownPrefix) {
			c.Private = append(c.Private, ref.Commit)
		}
	}
	return c.save(repo, branch)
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
	leaving = slices.DeleteFunc(leaving, func(commit string) bool { return !slices.Contains(theirs, commit) })
	if len(leaving) > 0 {
		return fmt.Errorf("%s holds %s of yours that the remote lacks, such as %s, so it was not pushed; push yours first, or rebase the branch without them",
			branch, phrase.Count(len(leaving), "commit"), git.ShortHash(leaving[0]))
	}
	return nil
}
