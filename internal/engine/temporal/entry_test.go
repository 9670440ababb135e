package temporal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/workflow"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/fleet"
	stored "github.com/ralph/ralph/internal/store/queue"
)

func TestEntry(t *testing.T) {
	t.Parallel()
	var (
		done, waits      = fleet.Result{State: stored.Done}, fleet.Result{State: stored.Waiting}
		crash, declined  = fleet.Result{Crashed: true}, fleet.Result{Declined: true}
		lost             fleet.Result
		outage           = fleet.Result{State: stored.Queued, Rest: &fleet.Rest{Until: dusk.Add(time.Hour)}}
		quota            = fleet.Result{State: stored.Queued, Rest: &fleet.Rest{Login: "one", Until: dusk.Add(10 * time.Second)}}
		drained, reserve = fleet.Result{State: stored.Queued}, fleet.Result{State: stored.Queued, Ending: eventloop.Reserved}
	)
	for name, c := range map[string]struct {
		results []fleet.Result
		// order comes after ten minutes.
		order order
		want  string
	}{
		"done":                      {results: []fleet.Result{done}, want: "work@0s done."},
		"lost attempts do not fail": {results: []fleet.Result{lost, lost, lost, lost, done}, want: "work@0s work work work work done."},
		"a drained worker":          {results: []fleet.Result{drained, done}, want: "work@0s work@0s done."},
		"a pull request":            {results: []fleet.Result{{State: stored.Done, Undelivered: true}, done}, want: "work@0s deliver@0s done."},
		"crashes":                   {results: []fleet.Result{crash, crash, crash, {State: stored.Failed}}, want: "work@0s work@0s work@0s give_up@0s failed."},
		"an answer":                 {results: []fleet.Result{waits, done}, order: goOn, want: "work@0s waiting work@10m0s done."},
		"no answer":                 {results: []fleet.Result{waits}, order: end, want: "work@0s waiting waiting."},
		"an outage is waited out":   {results: []fleet.Result{outage, done}, want: "work@0s work@1h0m0s done."},
		"mail ends that wait":       {results: []fleet.Result{outage, done}, order: nudge, want: "work@0s work@10m0s done."},
		"so does the night's end":   {results: []fleet.Result{outage}, order: end, want: "work@0s queued."},
		"a quota is offered around": {results: []fleet.Result{quota, declined, declined, declined, done}, want: "work@0s work@1s work@3s work@7s work@10s done."},
		"a reserve with no until":   {results: []fleet.Result{reserve}, want: "work@0s queued."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := travel(t, c.results, c.order); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// travel has workers give the results in turn, and tells of the stretches and the reports. The zero result is a lost attempt.
func travel(t *testing.T, script []fleet.Result, later order) string {
	var lost fleet.Result
	env := newEnvironment()
	var mu sync.Mutex
	var story []string
	tell := func(word string) {
		mu.Lock()
		defer mu.Unlock()
		story = append(story, word)
	}
	results := make(chan fleet.Result, len(script))
	for _, r := range script {
		results <- r
	}
	registerWorkflows(env)
	env.RegisterActivityWithOptions(func(ctx context.Context, s fleet.Stretch) (fleet.Result, error) {
		if info := activity.GetInfo(ctx); info.Attempt > 1 {
			tell(string(s.Task))
		} else {
			tell(fmt.Sprint(s.Task, "@", env.Now().Sub(dusk).Truncate(time.Second)))
		}
		if r := <-results; r != lost {
			return r, nil
		}
		return lost, errors.New("the worker is gone")
	}, activity.RegisterOptions{Name: stretchName})
	env.SetStartWorkflowOptions(startOptions(tonight, "depot"))
	env.ExecuteWorkflow(func(ctx workflow.Context) error {
		trip := fleet.Trip{Night: tonight, Entry: "a", Number: 1}
		workflow.ExecuteChildWorkflow(workflow.WithWorkflowID(ctx, entryID(trip)), entryName, &journey{Stretch: fleet.Stretch{Trip: trip}})
		workflow.Go(ctx, func(ctx workflow.Context) {
			if later != "" && workflow.Sleep(ctx, 10*time.Minute) == nil {
				_ = command(ctx, trip, later)
			}
		})
		for r := (report{}); !r.Over; {
			workflow.GetSignalChannel(ctx, reportSignal).Receive(ctx, &r)
			tell(string(r.State))
		}
		return nil
	})
	testkit.Check(t, env.GetWorkflowError())
	mu.Lock()
	defer mu.Unlock()
	return strings.Join(story, " ") + "."
}
