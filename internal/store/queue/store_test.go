package queue_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/queue"
)

// The fixture is never regenerated.
func TestAStoredQueueOpensWhole(t *testing.T) {
	store := queue.Store(t.TempDir())
	testkit.Check(t, os.CopyFS(string(store), os.DirFS("testdata/format1")))
	testkit.Check(t, store.Update(func(*queue.Queue) error { return nil }))
	if got, want := testkit.Read(t, string(store)+"/queue.json"), testkit.Read(t, "testdata/format1/queue.json"); got != want {
		t.Errorf("written again, it is:\n%s\nand was:\n%s", got, want)
	}
	cart := testkit.Must(store.Read()).Entry("cart")
	spec := testkit.Must(store.Thaw(*cart))
	if spec.Digest() != cart.Frozen || spec[0].Path != "specs/cart.md" || !strings.HasPrefix(string(spec[0].Data), "Print the sum") {
		t.Errorf("its spec is %+v", spec)
	}
	tended := testkit.Must(store.Read()).Entry("issue-7")
	if round := tended.Round(); round == nil || round.TakesTheirs() || !tended.Delivered() || !tended.Pull.Heard("line-12") || !tended.Pull.Heard("comment-11") || tended.Pull.Heard("line-13") {
		t.Errorf("its pull request is %+v", tended.Pull)
	}
}

func TestAQueueMendedOnWindowsIsRead(t *testing.T) {
	store := queue.Store(t.TempDir())
	testkit.Write(t, filepath.Join(string(store), "queue.json"), "\ufeff{\"entries\": [{\"id\": \"café\"}]}\r\n", 0o600)
	if q := testkit.Must(store.Read()); q.Entry("café") == nil {
		t.Errorf("got %+v", q)
	}
}

func TestAQueueThatCannotBeReadIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "entries": {}}`: "use a newer ralph",
		`{"format": 1, "entries": [{`:  "is damaged",
	} {
		store := queue.Store(t.TempDir())
		file := filepath.Join(string(store), "queue.json")
		testkit.Write(t, file, text, 0o600)
		if err := store.Sweep(); err == nil || !strings.Contains(err.Error(), want) || testkit.Read(t, file) != text {
			t.Errorf("%s gave %v", text, err)
		}
	}
}

func TestAChangeIsWholeOrNotAtAll(t *testing.T) {
	store := queue.Store(t.TempDir())
	add := func(n int, fault error) error {
		return store.Update(func(q *queue.Queue) error {
			q.Entries = append(q.Entries, make([]queue.Entry, n)...)
			return fault
		})
	}
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() { testkit.Check(t, add(1, nil)) })
	}
	writers.Wait()
	if add(1, errors.New("no")) == nil || !strings.Contains(fmt.Sprint(add(queue.MostEntries, nil)), "at most 2000") {
		t.Error("a change that failed was not reported")
	}
	if n := len(testkit.Must(store.Read()).Entries); n != 8 {
		t.Errorf("there are %d entries", n)
	}
}
