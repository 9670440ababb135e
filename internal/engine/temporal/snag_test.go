package temporal

import (
	"testing"

	enums "go.temporal.io/api/enums/v1"
	pending "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/fleet"
)

func TestWhatHoldsAStretchUp(t *testing.T) {
	t.Parallel()
	const started, due = enums.PENDING_ACTIVITY_STATE_STARTED, enums.PENDING_ACTIVITY_STATE_SCHEDULED
	broken, silent := (&Worker{host: "elm"}).broken(), temporal.NewHeartbeatTimeoutError()
	for name, c := range map[string]struct {
		state enums.PendingActivityState
		last  error
		beat  string
		want  fleet.Snag
	}{
		"at work":              {started, nil, "", fleet.Snag{Attempt: 1}},
		"one failure":          {due, broken, "", fleet.Snag{Attempt: 2}},
		"two":                  {due, broken, "", fleet.Snag{Attempt: 3, Kind: fleet.Broken, Host: "elm"}},
		"no room":              {due, errBusy, "", fleet.Snag{Attempt: 9}},
		"cut off":              {started, nil, "oak", fleet.Snag{Attempt: 1, Kind: fleet.CutOff, Host: "oak"}},
		"cut off, and so lost": {due, silent, "oak", fleet.Snag{Attempt: 3, Kind: fleet.Silent}},
	} {
		got := snagOf(&pending.PendingActivityInfo{
			State: c.state, Attempt: int32(c.want.Attempt), LastFailure: temporal.GetDefaultFailureConverter().ErrorToFailure(c.last),
			HeartbeatDetails: testkit.Must(converter.GetDefaultDataConverter().ToPayloads(c.beat)),
		})
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
