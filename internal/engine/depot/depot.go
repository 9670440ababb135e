// Package depot is the state remote: the git repository through which a queue's
// entries pass between machines. Each entry has two refs there:
//
//	refs/ralph/queues/QUEUE/ENTRY/state   its [State], written under a [Lease]
//	refs/ralph/queues/QUEUE/ENTRY/mail    what people have sent it, written by the submitter
package depot

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/git"
)

const (
	theirRefs = "refs/ralph/queues"
	ourRefs   = "refs/ralph/depot"

	stateRef, mailRef = "state", "mail"
)

// A Depot is one queue's part of a state remote, as one clone reaches it.
type Depot struct {
	repo   *git.Repo
	remote git.Remote
	queue  string
}

// Open reaches nothing yet.
func Open(repo *git.Repo, at Address, queue string) Depot {
	return Depot{repo, repo.RemoteAt(string(at)), queue}
}

// Tips are the commits of an entry's refs. Either may be "".
type Tips struct{ State, Mail string }

// FetchAll brings every entry's refs here.
func (d Depot) FetchAll(ctx context.Context) (func(id string) Tips, error) {
	found, err := d.remote.Follow(ctx, path.Join(theirRefs, d.queue), ourRefs)
	return func(id string) Tips { return Tips{found[path.Join(id, stateRef)], found[path.Join(id, mailRef)]} }, d.blame(err)
}

// Fetch brings one entry's.
func (d Depot) Fetch(ctx context.Context, id string) (Tips, error) {
	found, err := d.remote.Follow(ctx, d.ref(id, ""), path.Join(ourRefs, id))
	return Tips{found[stateRef], found[mailRef]}, d.blame(err)
}

func (d Depot) ref(id, kind string) string { return path.Join(theirRefs, d.queue, id, kind) }

func (d Depot) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the state remote %s: %w", d.remote.URL, err)
}

// Push makes the swaps that the depot has prepared.
func (d Depot) Push(ctx context.Context, swaps ...git.Swap) error {
	const perCommandLine = 100
	for some := range slices.Chunk(swaps, perCommandLine) {
		if err := d.remote.Swap(ctx, some...); err != nil {
			if strings.Contains(err.Error(), "shallow update") {
				err = fmt.Errorf("%w\nThis clone lacks part of its history; get that with `git fetch --unshallow`", err)
			}
			return d.blame(err)
		}
	}
	return nil
}

// Delete takes an entry's refs away, unless they have moved. No lease outlasts that.
func (d Depot) Delete(ctx context.Context, id string, at Tips) error {
	swaps := []git.Swap{{Ref: d.ref(id, stateRef), From: at.State}, {Ref: d.ref(id, mailRef), From: at.Mail}}
	return d.Push(ctx, slices.DeleteFunc(swaps, func(s git.Swap) bool { return s.From == "" })...)
}

// prepare stores a value as the one file of a commit, which is to replace another on a ref.
func (d Depot) prepare(id, kind, over string, value any, parents ...string) (git.Swap, error) {
	raw, err := json.Marshal(value)
	if err != nil {
		return git.Swap{}, err
	}
	crate := d.repo.NewCrate()
	if err := crate.Put(kind+".json", git.File{Data: raw}); err != nil {
		return git.Swap{}, err
	}
	commit, err := crate.Commit("ralph", parents...)
	return git.Swap{Ref: d.ref(id, kind), From: over, To: commit}, err
}

func (d Depot) read(commit, kind string, into any) error {
	raw, err := d.repo.GetFile(commit, kind+".json")
	if err == nil {
		err = json.Unmarshal(raw, into)
	}
	return d.blame(err)
}
