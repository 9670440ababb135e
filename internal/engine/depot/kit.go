package depot

import (
	"encoding/json"
	"errors"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/parcel"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
)

// A Kit is what an entry would otherwise get from the checkout, as that was when it was sent off.
type Kit struct {
	Sources hats.Sources `json:"sources"`
	Spec    stored.Spec  `json:"spec"`
	// Supplies are the other files that a copy is given if its branch lacks them.
	Supplies stored.Spec `json:"supplies,omitempty"`
	// Start is the commit at which its branch begins. It is "" if that is the head of an entry which is not done yet.
	Start string `json:"start,omitempty"`
	// Below holds the entries that it is stacked on, the nearest first.
	Below []stored.Entry `json:"below,omitempty"`
	// Author holds git's settings for who its commits are by.
	Author map[string]string `json:"author,omitempty"`
	// Origin is the project's remote, if a pull request is wanted.
	Origin Address `json:"origin,omitempty"`
}

const kitFile = "kit.json"

// Pack returns the kit's parcel, which also keeps some other commits reachable.
func (k Kit) Pack(checkout *workspace.Workspace, workflow *hats.Workflow, commits ...string) (parcel.Packed, error) {
	raw, err := json.Marshal(k)
	if err != nil {
		return parcel.Packed{}, err
	}
	var packer parcel.Packer
	defer packer.Close()
	return packer.Pack(checkout, workspace.Run{}, parcel.Extra{Files: map[string][]byte{kitFile: raw}, Parents: append(commits, k.Start), Workflow: workflow})
}

// Kit reads one that has been fetched.
func (d Depot) Kit(commit string) (k Kit, _ error) {
	p, err := parcel.Open(d.repo, commit)
	if err != nil {
		return k, err
	}
	defer p.Close()
	raw, found := p.Extra(kitFile)
	if !found {
		return k, errors.New("its parcel has no " + kitFile)
	}
	err = json.Unmarshal(raw, &k)
	return k, err
}
