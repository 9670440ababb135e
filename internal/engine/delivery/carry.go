package delivery

import (
	"encoding/json"
	"slices"

	"github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
)

// PackClaim returns what another clone needs in order to deliver a branch, or nil if it is not ralph's.
func PackClaim(repo *git.Repo, branch string) ([]byte, error) {
	c, err := claimOn(repo, branch)
	if err != nil || c.Base == "" {
		return nil, err
	}
	c.Private = nil
	return json.Marshal(c)
}

// UnpackClaim makes the branch ralph's here too.
func UnpackClaim(repo *git.Repo, branch string, packed []byte) error {
	var c claim
	if err := json.Unmarshal(packed, &c); err != nil {
		return err
	}
	own, err := claimOn(repo, branch)
	if err != nil {
		return err
	}
	c.Private = own.Private
	if err := c.save(repo, branch); err != nil || own.Base != "" {
		return err
	}
	// The branch is here already. It was claimed first, so as not to count among the user's.
	return stake(repo, branch, c)
}

// Adopt takes over the claim on an entry's branch from another clone, which has
// delivered it or planned to. Private holds commits that may be the user's own.
func Adopt(repo *git.Repo, e queue.Entry, private ...string) error {
	c, err := claimOn(repo, e.Branch())
	if err != nil {
		return err
	}
	c.Base, c.Number, c.Private = e.Pull.Base, e.Pull.Number, append(c.Private, private...)
	// A delivery that was cut short may have pushed the one that was proved.
	c.Pushed = slices.DeleteFunc([]string{e.Pull.Head, e.LastTip()}, func(commit string) bool { return commit == "" })
	return c.save(repo, e.Branch())
}
