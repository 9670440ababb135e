package temporal

import (
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/fleet"
	stored "github.com/ralph/ralph/internal/store/queue"
)

var (
	dusk    = time.Date(2030, 1, 1, 22, 0, 0, 0, time.UTC)
	tonight = fleet.Night{Queue: "q", Number: 1}
)

// newEnvironment has a clock that jumps whenever all is waiting.
func newEnvironment() *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment()
	env.SetStartTime(dusk)
	env.SetTestTimeout(time.Minute)
	env.SetWorkerOptions(patientOptions())
	return env
}

// cards reads "a" as an entry that is away, and "b<a" as one that comes after another.
func cards(text string) (all []fleet.Card) {
	for word := range strings.FieldsSeq(text) {
		id, after, _ := strings.Cut(word, "<")
		all = append(all, fleet.Card{ID: id, After: after, Trip: 1, State: stored.Queued})
	}
	return all
}

// standIn takes an hour and a dollar. An entry named "bad" fails, and one named "asks" first waits for a person.
func standIn(note func(workflow.Context, string)) func(workflow.Context, *journey) error {
	return func(ctx workflow.Context, j *journey) error {
		t, last := j.Stretch.Trip, report{State: stored.Done, Over: true}
		if t.Entry == "asks" {
			var o order
			_ = j.report(ctx, report{State: stored.Waiting})
			if workflow.GetSignalChannel(ctx, orderSignal).Receive(ctx, &o); o != goOn {
				return j.report(ctx, report{State: stored.Waiting, Over: true})
			}
		}
		note(ctx, t.Entry)
		_ = workflow.Sleep(ctx, time.Hour)
		_ = workflow.SignalExternalWorkflow(ctx, nightID(t.Night), "", billSignal, bill{t, fleet.Bill{"1.1": 1}}).Get(ctx, nil)
		if t.Entry == "bad" {
			last.State = stored.Failed
		}
		return j.report(ctx, last)
	}
}

func TestNight(t *testing.T) {
	t.Parallel()
	type signal struct {
		after time.Duration
		name  string
		value any
	}
	one := stored.Terms{Jobs: 1}
	for name, c := range map[string]struct {
		roster fleet.Roster
		later  []signal
		starts string
		halt   eventloop.Reason
	}{
		"all at once":      {roster: fleet.Roster{Cards: cards("a b c<a")}, starts: "a@22:00 b@22:00 c@23:00"},
		"jobs":             {roster: fleet.Roster{Terms: one, Cards: cards("a b")}, starts: "a@22:00 b@23:00"},
		"a failure blocks": {roster: fleet.Roster{Terms: one, Cards: cards("bad b<bad c")}, starts: "bad@22:00 c@23:00"},
		"cap":              {roster: fleet.Roster{Terms: one, MaxCostUSD: 2, Cards: cards("a b c")}, starts: "a@22:00 b@23:00", halt: eventloop.MaxCost},
		"until ends a wait for a person": {
			roster: fleet.Roster{Terms: stored.Terms{Until: dusk.Add(5 * time.Hour)}, Cards: cards("asks b<asks")}, halt: eventloop.Deadline,
		},
		"a question frees its place, and waits for one": {
			roster: fleet.Roster{Terms: one, Cards: cards("asks b")}, later: []signal{{time.Minute, wakeSignal, "asks"}}, starts: "asks@23:00 b@22:00",
		},
		"a second roster adds and doubles nothing": {
			roster: fleet.Roster{Cards: cards("a")}, later: []signal{{time.Minute, rosterSignal, fleet.Roster{Cards: cards("a b")}}}, starts: "a@22:00 b@22:01",
		},
		"a roster without a waiting entry ends it": {
			roster: fleet.Roster{Cards: cards("asks")}, later: []signal{{time.Minute, rosterSignal, fleet.Roster{}}},
		},
		"stop": {
			roster: fleet.Roster{Terms: one, Cards: cards("a b")}, later: []signal{{time.Minute, stopSignal, stored.AfterTurn}}, starts: "a@22:00", halt: eventloop.Stopped,
		},
		"watch": {
			roster: fleet.Roster{Terms: stored.Terms{Watch: true, Until: dusk.Add(9 * time.Hour)}},
			later:  []signal{{3 * time.Hour, rosterSignal, fleet.Roster{Cards: cards("a")}}}, starts: "a@01:00",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := newEnvironment()
			var starts []string
			env.RegisterWorkflowWithOptions(standIn(func(ctx workflow.Context, id string) {
				starts = append(starts, id+workflow.Now(ctx).UTC().Format("@15:04"))
			}), workflow.RegisterOptions{Name: entryName})
			for _, s := range c.later {
				env.RegisterDelayedCallback(func() { env.SignalWorkflow(s.name, s.value) }, s.after)
			}
			b := &board{Night: tonight}
			b.take(c.roster)
			env.SetStartWorkflowOptions(startOptions(tonight, "depot"))
			env.ExecuteWorkflow(runNight, b)
			var dawn fleet.Dawn
			testkit.Check(t, env.GetWorkflowResult(&dawn))
			if slices.Sort(starts); strings.Join(starts, " ") != c.starts {
				t.Errorf("the starts are %q, want %q", starts, c.starts)
			}
			if dawn.Halt == nil && c.halt != "" || dawn.Halt != nil && dawn.Halt.Reason != c.halt {
				t.Errorf("the halt is %v, want %q", dawn.Halt, c.halt)
			}
		})
	}
}

func TestABillCountsOnceInAnyOrder(t *testing.T) {
	t.Parallel()
	b := &board{Night: tonight}
	b.take(fleet.Roster{MaxCostUSD: 4, Cards: cards("a")})
	trip := b.tripOf(b.Seats[0])
	for _, spent := range []fleet.Bill{{"1.1": 1}, {"1.1": 2, "1.2": 1}, {"1.1": 2}, {"1.1": 1}} {
		b.charge(bill{trip, spent})
	}
	b.charge(bill{fleet.Trip{Entry: "a", Number: 7}, fleet.Bill{"9.9": 9}})
	if p := b.permit(trip); p.CostUSD != 3 || p.Halt != nil {
		t.Errorf("the permit is %+v, want 3 dollars and no halt", p)
	}
	// The first attempt had paid for one more turn when it lost its lease.
	b.charge(bill{trip, fleet.Bill{"1.1": 3}})
	if p := b.permit(trip); p.Halt == nil || p.Halt.Reason != eventloop.MaxCost {
		t.Errorf("the permit is %+v, want the cap", p)
	}
}

func TestMailThatCrossesAQuestionIsNotMissed(t *testing.T) {
	t.Parallel()
	b := &board{Night: tonight, Seats: []*seat{{Card: fleet.Card{ID: "a", Trip: 1, State: stored.Running}, Started: true}}}
	b.wake("a")
	b.hear(report{Trip: b.tripOf(b.Seats[0]), State: stored.Waiting})
	if len(b.ready()) != 1 {
		t.Errorf("the entry is %s, and will not look at its mail", b.Seats[0].State)
	}
}
