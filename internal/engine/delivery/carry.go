package delivery

import (
	"encoding/json"

	"github.com/ralph/ralph/internal/sys/git"
)

// PackClaim returns what another clone needs in order to deliver a branch, or nil if it is not ralph's.
func PackClaim(repo *git.Repo, branch string) ([]byte, error) {
	c, err := (&Route{repo: repo}).claimOn(branch)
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
	r := &Route{repo: repo}
	own, err := r.claimOn(branch)
	if c.Private = own.Private; err != nil {
		return err
	} else if own.Base == "" {
		// The branch is here already, and must not count among the user's.
		if err := store(r.claimFile(branch), c); err != nil {
			return err
		}
		return r.stake(branch, c)
	}
	return store(r.claimFile(branch), c)
}
