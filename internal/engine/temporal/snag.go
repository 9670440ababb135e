package temporal

import (
	"context"

	enums "go.temporal.io/api/enums/v1"
	pending "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/converter"

	"github.com/ralph/ralph/internal/engine/fleet"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// inspect returns what holds each trip up, by its entry. It reports for a workflow that was ended before it could.
func (l *link) inspect(ctx context.Context, trips []fleet.Trip) (map[string]fleet.Snag, error) {
	snags := map[string]fleet.Snag{}
	for _, t := range trips {
		found, err := l.client.DescribeWorkflow(ctx, entryID(t), "")
		if isGone(err) {
			continue // its turn has not come
		} else if err != nil {
			return nil, err
		}
		if found.Status == enums.WORKFLOW_EXECUTION_STATUS_TERMINATED {
			err := l.client.SignalWorkflow(ctx, nightID(t.Night), "", reportSignal, report{Trip: t, State: stored.Failed, Over: true})
			if err != nil && !isGone(err) {
				return nil, err
			}
			snags[t.Entry] = fleet.Snag{Kind: fleet.Terminated}
			continue
		}
		for _, stretch := range found.RawResponse.GetPendingActivities() {
			snags[t.Entry] = snagOf(stretch)
		}
	}
	return snags, nil
}

// snagOf passes over a single failure, and over workers that merely had no room.
func snagOf(stretch *pending.PendingActivityInfo) fleet.Snag {
	const firstWorrying = 3
	s, last := fleet.Snag{Attempt: int(stretch.GetAttempt())}, stretch.GetLastFailure()
	// Details that cannot be read leave the host unnamed.
	payloads := converter.GetDefaultDataConverter()
	if stretch.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED {
		_ = payloads.FromPayloads(stretch.GetHeartbeatDetails(), &s.Host)
	}
	switch failure := last.GetApplicationFailureInfo(); {
	case s.Host != "":
		s.Kind = fleet.CutOff
	case s.Attempt < firstWorrying:
	case failure.GetType() == brokenType:
		s.Kind = fleet.Broken
		_ = payloads.FromPayloads(failure.GetDetails(), &s.Host)
	case last.GetTimeoutFailureInfo() != nil:
		s.Kind = fleet.Silent
	}
	return s
}
