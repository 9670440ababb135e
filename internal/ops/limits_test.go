package ops

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	stored "github.com/ralph/ralph/internal/store/queue"
)

func TestAQueuedSpecHasLimits(t *testing.T) {
	testkit.StatesLimit(t, "A queued spec", "%d files and %d MiB", stored.MostSpecFiles, stored.MostSpecBytes>>20)
	for _, size := range []struct{ files, bytes int64 }{{stored.MostSpecFiles, 0}, {1, stored.MostSpecBytes}} {
		dir := t.TempDir()
		for i := range size.files {
			testkit.Write(t, filepath.Join(dir, fmt.Sprint(i)), "", 0o644)
		}
		testkit.Check(t, os.Truncate(filepath.Join(dir, "0"), size.bytes))
		testkit.Must(freeze(dir, "spec"))
		testkit.Write(t, filepath.Join(dir, "more"), "a", 0o644)
		if _, err := freeze(dir, "spec"); err == nil || !strings.Contains(err.Error(), "at most 500 files and 8 MiB") {
			t.Errorf("past %+v: %v", size, err)
		}
	}
}

func TestAQueueHasALimit(t *testing.T) {
	testkit.StatesLimit(t, "A queue", "%d entries", stored.MostEntries)
	store := stored.Store(t.TempDir())
	fill := func(entries int) error {
		return store.Update(func(q *stored.Queue) error {
			q.Entries = make([]stored.Entry, entries)
			return nil
		})
	}
	testkit.Check(t, fill(stored.MostEntries))
	if err := fill(stored.MostEntries + 1); err == nil || !strings.Contains(err.Error(), "`ralph queue remove --done` makes room") {
		t.Errorf("got %v", err)
	}
}

// BenchmarkQueueGrowth adds a stack of specs, stores it, and lists it.
func BenchmarkQueueGrowth(b *testing.B) {
	testkit.Growth(b, 20, func(b *testing.B, entries int) func() {
		store, specs := stored.Store(b.TempDir()), make([]spec, entries)
		for i := range specs {
			specs[i].name, specs[i].Spec = fmt.Sprint("s", i), fmt.Sprint("s", i, ".md")
		}
		return func() {
			testkit.Check(b, store.Update(func(q *stored.Queue) error {
				q.Entries = nil
				_, err := addSpecs(q, Addition{Stack: true}, specs, func(string) bool { return false })
				return err
			}))
			queueOf(testkit.Must(store.Read()), false)
		}
	})
}
