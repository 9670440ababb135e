package depot_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/depot"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
)

// newRemote returns one that has the entry a, on its second trip.
func newRemote(t *testing.T) depot.Address {
	at := depot.Address(filepath.Join(t.TempDir(), "state.git"))
	testkit.Check(t, exec.Command("git", "init", "-q", "--bare", string(at)).Run())
	d := clone(t, at)
	swap, err := d.PrepareState(depot.State{Epoch: depot.Epoch{Trip: 2}, Entry: stored.Entry{ID: "a"}}, "")
	testkit.Check(t, errors.Join(err, d.Push(t.Context(), swap)))
	return at
}

func clone(t *testing.T, at depot.Address) depot.Depot {
	return depot.Open(testkit.Must(git.Init(t.TempDir())), at, "q")
}

func claim(t *testing.T, at depot.Address, trip, stretch, attempt int) (*depot.Lease, depot.State, error) {
	return clone(t, at).Claim(t.Context(), "a", depot.Epoch{Trip: trip, Stretch: stretch, Attempt: attempt}, "host")
}

func want(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("%s: %v, want %v", what, got, want)
	}
}

func TestAWorkerThatWakesLatePublishesNothing(t *testing.T) {
	t.Parallel()
	at := newRemote(t)
	first, s, err := claim(t, at, 2, 1, 1)
	want(t, "the first claim", err, nil)
	s.Entry.Reason = "turn 1"
	want(t, "its push", first.Publish(t.Context(), s, nil), nil)

	second, found, err := claim(t, at, 2, 1, 3)
	want(t, "a later claim", err, nil)
	if found.Entry.Reason != "turn 1" {
		t.Errorf("it goes on from %q", found.Entry.Reason)
	}
	want(t, "the first one's next push", first.Publish(t.Context(), s, nil), depot.ErrLost)
	_, err = first.Look(t.Context())
	want(t, "its next look", err, depot.ErrLost)
	_, _, err = claim(t, at, 2, 1, 2)
	want(t, "a claim that comes late", err, depot.ErrLost)
	_, _, err = claim(t, at, 1, 9, 9)
	want(t, "a claim of an earlier trip", err, depot.ErrGone)

	found.Over = true
	want(t, "the holder's push", second.Publish(t.Context(), found, nil), nil)
	if lease, _, err := claim(t, at, 2, 1, 4); lease != nil || err != nil {
		t.Errorf("an entry that is over was claimed: %v", err)
	}
}

func TestNoLeaseOutlastsARemoval(t *testing.T) {
	t.Parallel()
	at := newRemote(t)
	lease, s, err := claim(t, at, 2, 1, 1)
	want(t, "the claim", err, nil)
	d := clone(t, at)
	want(t, "the removal", d.Delete(t.Context(), "a", testkit.Must(d.Fetch(t.Context(), "a"))), nil)
	want(t, "a push", lease.Publish(t.Context(), s, nil), depot.ErrLost)
	_, _, err = claim(t, at, 2, 1, 2)
	want(t, "a claim", err, depot.ErrGone)
}

func TestAnOutageIsWaitedOut(t *testing.T) {
	t.Parallel()
	at := newRemote(t)
	lease, s, err := claim(t, at, 2, 1, 1)
	want(t, "the claim", errors.Join(err, os.Rename(string(at), string(at)+".down")), nil)
	ctx, cancel := context.WithCancel(t.Context())
	s.Entry.Reason = "turn 1"
	want(t, "a push that is given up", lease.Publish(ctx, s, func(error) { cancel() }), context.Canceled)
	want(t, "one that waits", lease.Publish(t.Context(), s, func(error) { _ = os.Rename(string(at)+".down", string(at)) }), nil)
}

func TestAShallowCloneIsToldTheCure(t *testing.T) {
	t.Parallel()
	repo := testkit.Must(git.Init(t.TempDir()))
	cut := testkit.Must(repo.NewCrate().Commit("a", testkit.Must(repo.NewCrate().Commit("b"))))
	testkit.Write(t, filepath.Join(repo.CommonDir, "shallow"), cut+"\n", 0o600)
	d := depot.Open(repo, newRemote(t), "q")
	err := d.Push(t.Context(), testkit.Must(d.PrepareState(depot.State{Entry: stored.Entry{ID: "b"}, Kit: cut}, "")))
	if err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") {
		t.Errorf("the push gave %v", err)
	}
}

func TestAPathMustLeadSomewhere(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Check(t, os.Mkdir(filepath.Join(dir, "state.git"), 0o700))
	for text, good := range map[string]bool{"state.git": true, "state": true, "git@example.com:t/s": true, "https://example.com/s": true, "origin": false} {
		if err := testkit.Must(depot.ParseAddress(text, dir)).Check(); (err == nil) != good {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAddresses(t *testing.T) {
	t.Parallel()
	keys := map[string]string{}
	for _, same := range [][]string{
		{"https://Example.com/t/s.git", "https://example.com:443/t/s/", "git@example.com:t/s.git", "ssh://git@example.com:22/t/s"},
		{"https://example.com/t/other"},
		{"https://example.com:3000/t/s"},
		{"/srv/s.git", "file:///srv/s.git", "../s.git"},
	} {
		for i, text := range same {
			key := testkit.Must(depot.ParseAddress(text, "/srv/project")).Key()
			if first, seen := keys[key]; seen != (i > 0) || seen && first != same[0] {
				t.Errorf("%s has the key of %q", text, first)
			}
			keys[key] = same[0]
		}
	}
	for _, text := range []string{"", "--upload-pack=x", "ext::x", "https://me:secret@example.com/s", "https://token@example.com/s", "https://me:se cret@example.com/s"} {
		if _, err := depot.ParseAddress(text, "/"); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}
