package queue

import (
	"testing"
	"time"

	"github.com/ralph/ralph/internal/ops"
)

func TestTheCommandToGoOnKeepsTheNightsLimits(t *testing.T) {
	now := time.Date(2030, 1, 31, 5, 0, 0, 0, time.Local)
	for _, row := range []struct {
		until  time.Time
		watch  bool
		capUSD float64
		want   string
	}{
		{now.Add(time.Hour), true, 0, " --until 06:00 --watch"},
		{now.Add(-time.Hour), false, 0, " --until 04:00"},
		{now.Add(25 * time.Hour), false, 0, " --until '2030-02-01 06:00'"},
		{time.Time{}, true, 5, " --watch"},
		{time.Time{}, true, 0, ""}, // it would be refused
	} {
		o, r := ops.QueueOutcome{Queue: ops.Queue{MaxCostUSD: row.capUSD}}, ops.QueueRequest{Watch: row.watch, Night: ops.Night{Until: row.until}}
		if got := resumeCommand(o, r, now); got != "ralph queue run"+row.want {
			t.Errorf("got %q, want the flags %q", got, row.want)
		}
	}
}
