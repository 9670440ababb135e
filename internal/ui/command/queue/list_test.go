package queue

import (
	"testing"

	"github.com/ralph/ralph/internal/ops"
	stored "github.com/ralph/ralph/internal/store/queue"
)

func TestTheListEndsWithWhatIsMostPressing(t *testing.T) {
	entry := func(state stored.State, next string) ops.Entry {
		return ops.Entry{Entry: stored.Entry{State: state}, Next: next}
	}
	delivered, done := entry(stored.Done, ""), entry(stored.Done, "merge")
	queued, failed, waiting := entry(stored.Queued, "run"), entry(stored.Failed, "retry"), entry(stored.Waiting, "answer")
	for i, row := range []struct {
		entries []ops.Entry
		live    bool
		want    string
	}{
		{[]ops.Entry{done, queued, failed, waiting}, false, "answer"},
		{[]ops.Entry{queued, failed}, true, "retry"},
		{[]ops.Entry{done, queued}, false, "ralph queue run"},
		{[]ops.Entry{done, queued}, true, ""},
		{[]ops.Entry{delivered, done}, false, "merge"},
		{[]ops.Entry{delivered}, false, ""},
	} {
		if got := mostPressing(ops.Queue{Entries: row.entries, Live: row.live}); got != row.want {
			t.Errorf("row %d: got %q, want %q", i, got, row.want)
		}
	}
}
