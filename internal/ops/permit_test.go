package ops_test

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// An operation is tried by a caller, on a run that the caller has found.
type operation struct {
	// forPeople marks those that a run's own agent is refused.
	forPeople bool
	try       func(ops.Caller, ops.Run) error
}

var errDeclined = errors.New("declined")

// unwatched observes a queue that is refused before it has anything to show.
type unwatched struct{ ops.QueueObserver }

// operations has every method of a Caller and a Run, by name.
func operations(t *testing.T) map[string]operation {
	ctx := t.Context()
	start := func(c ops.Caller, r ops.Request) error {
		s, err := c.Start(ctx, r, &observer{})
		if err != nil {
			return err
		}
		return errOf(s.Drive(ctx, ops.Attendance{}))
	}
	detach := func(c ops.Caller, r ops.Request) error {
		child, err := c.Detach(ctx, r, false, ops.Streams{})
		if err == nil {
			child.Wait()
		}
		return err
	}
	launch := func(c ops.Caller, r ops.Request) error {
		launched, err := c.Launch(ctx, r)
		if err != nil {
			return err
		}
		return errOf(launched.Run.Wait(ctx))
	}
	renamed := ops.TestChange{Names: []string{"test_adds"}, Why: "It is renamed"}
	return map[string]operation{
		"IsAgent":         {false, func(c ops.Caller, _ ops.Run) error { _ = c.IsAgent(); return nil }},
		"Project":         {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Project()) }},
		"Find":            {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Find("")) }},
		"FindAwaitable":   {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.FindAwaitable("")) }},
		"Runs":            {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Runs(true)) }},
		"Flags":           {false, func(c ops.Caller, r ops.Run) error { c.Flags(continued(r)); return nil }},
		"ConfigRequest":   {false, func(c ops.Caller, _ ops.Run) error { return errOf(config.Load(c.ConfigRequest(ops.Config{}, nil))) }},
		"Inspect":         {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Inspect(ops.Config{}, nil)) }},
		"Preflight":       {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Preflight(ops.Checks{}, nil)) }},
		"Preview":         {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Preview(ops.Request{}, nil)) }},
		"Start":           {false, func(c ops.Caller, _ ops.Run) error { return start(c, ops.Request{Prompt: "Build"}) }},
		"Detach":          {false, func(c ops.Caller, _ ops.Run) error { return detach(c, ops.Request{Prompt: "Build"}) }},
		"Emit":            {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Emit(emission("built", ""))) }},
		"DeclareTests":    {false, func(c ops.Caller, _ ops.Run) error { return c.DeclareTests(renamed) }},
		"UnknownTests":    {false, func(c ops.Caller, _ ops.Run) error { c.UnknownTests(renamed); return nil }},
		"Live":            {false, func(_ ops.Caller, r ops.Run) error { r.Live(); return nil }},
		"Status":          {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.Status(time.Now())) }},
		"Report":          {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.Report(time.Now())) }},
		"Wait":            {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.Wait(ctx)) }},
		"WaitUntilIdle":   {false, func(_ ops.Caller, r ops.Run) error { return r.WaitUntilIdle(ctx) }},
		"Glance":          {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.Glance(time.Now())) }},
		"GlanceAt":        {false, func(_ ops.Caller, r ops.Run) error { _, _, err := r.GlanceAt(1, time.Now()); return err }},
		"Jobs":            {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.Jobs()) }},
		"Diff":            {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.Diff()) }},
		"DiffStat":        {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.DiffStat()) }},
		"FindAsking":      {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.FindAsking("")) }},
		"QueueAround":     {false, func(_ ops.Caller, r ops.Run) error { r.QueueAround(); return nil }},
		"WithOwnWorkflow": {false, func(c ops.Caller, _ ops.Run) error { c.WithOwnWorkflow(ops.Config{}); return nil }},
		"Queued":          {false, func(_ ops.Caller, r ops.Run) error { r.Queued(); return nil }},
		"Away":            {false, func(_ ops.Caller, r ops.Run) error { r.Away(); return nil }},
		"KeepInTouch":     {false, func(c ops.Caller, _ ops.Run) error { c.KeepInTouch(ctx, nil)(); return nil }},
		"DriveStretch":    {false, func(c ops.Caller, _ ops.Run) error { _ = c.DriveStretch(ctx, strings.NewReader(""), nil); return nil }},
		"Queue":           {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Queue()) }},
		"QueueEntry":      {false, func(c ops.Caller, _ ops.Run) error { _, _ = c.QueueEntry("none"); return nil }},
		"QueuePhone":      {false, func(c ops.Caller, _ ops.Run) error { c.QueuePhone(); return nil }},
		"PreviewQueue":    {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.PreviewQueue(ops.QueueRequest{}, nil)) }},
		"Questions":       {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.Questions()) }},
		"OldestTicket":    {false, func(c ops.Caller, _ ops.Run) error { _, _ = c.OldestTicket(""); return nil }},
		"FindTicket":      {false, func(c ops.Caller, _ ops.Run) error { _, _, _ = c.FindTicket("none"); return nil }},
		"Launch":          {false, func(c ops.Caller, _ ops.Run) error { return launch(c, ops.Request{Prompt: "Build"}) }},
		"Survey":          {false, func(c ops.Caller, _ ops.Run) error { return errOf(c.Survey()) }},
		"Stamp":           {false, func(_ ops.Caller, r ops.Run) error { r.Stamp(); return nil }},
		"Allowed":         {false, func(_ ops.Caller, r ops.Run) error { return errOf(r.Allowed()) }},
		"Follow": {false, func(_ ops.Caller, r ops.Run) error {
			return r.Follow(ctx, nil, func(*history.Run) bool { return false })
		}},

		"Start, continued":  {true, func(c ops.Caller, r ops.Run) error { return start(c, continued(r)) }},
		"Detach, continued": {true, func(c ops.Caller, r ops.Run) error { return detach(c, continued(r)) }},
		"Steer":             {true, func(_ ops.Caller, r ops.Run) error { return errOf(r.Steer("Use oak")) }},
		"Answer":            {true, func(_ ops.Caller, r ops.Run) error { return errOf(r.Answer(ops.Reply{Words: []string{"redo"}})) }},
		"Amend":             {true, func(_ ops.Caller, r ops.Run) error { return errOf(r.Amend(ctx, ops.Amendment{Prompt: "more"})) }},
		"Retry":             {true, func(_ ops.Caller, r ops.Run) error { return errOf(r.Retry(ctx)) }},
		"Pause":             {true, func(_ ops.Caller, r ops.Run) error { return errOf(r.Pause(ctx)) }},
		"Resume":            {true, func(_ ops.Caller, r ops.Run) error { return errOf(r.Resume(ctx)) }},
		"Stop":              {true, func(_ ops.Caller, r ops.Run) error { return errOf(r.Stop(ctx, true)) }},
		"Guidance":          {true, func(c ops.Caller, r ops.Run) error { return errOf(c.Guidance(r.ID)) }},
		"Withdraw":          {true, func(c ops.Caller, r ops.Run) error { return errOf(c.Withdraw(r.ID, nil)) }},
		"Phone":             {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.Phone(ops.Config{})) }},
		"AnswerTicket": {true, func(c ops.Caller, _ ops.Run) error {
			_, _, err := c.AnswerTicket("none", nil)
			return err
		}},
		"Allow":       {true, func(_ ops.Caller, r ops.Run) error { return errOf(r.Allow("none")) }},
		"GoOn":        {true, func(_ ops.Caller, r ops.Run) error { return r.GoOn(ctx) }},
		"WebToken":    {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.WebToken()) }},
		"LaunchQueue": {true, func(c ops.Caller, _ ops.Run) error { return c.LaunchQueue(ctx, ops.QueueRequest{Jobs: -1}) }},
		"AnswerFromAfar": {true, func(c ops.Caller, _ ops.Run) error {
			_, _, err := c.AnswerFromAfar(ctx, "none", nil)
			return err
		}},
		"Export": {true, func(_ ops.Caller, r ops.Run) error {
			return errOf(r.Export(ctx, filepath.Join(t.TempDir(), "run"), nil))
		}},
		"Import": {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.Import(ctx, "none")) }},
		"Rewind": {true, func(_ ops.Caller, r ops.Run) error {
			return errOf(r.Rewind(ctx, 0, func(*ops.RewindProposal) error { return errDeclined }))
		}},
		"AddToQueue": {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.AddToQueue(ctx, ops.Addition{}, nil)) }},
		"RunQueue": {true, func(c ops.Caller, _ ops.Run) error {
			return errOf(c.RunQueue(ctx, ops.QueueRequest{Jobs: -1}, unwatched{}))
		}},
		"DetachQueue": {true, func(c ops.Caller, _ ops.Run) error {
			return errOf(c.DetachQueue(ctx, ops.QueueRequest{Jobs: -1}, ops.Streams{}))
		}},
		"StopQueue":     {true, func(c ops.Caller, _ ops.Run) error { return c.StopQueue(ctx, true) }},
		"RetryEntries":  {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.RetryEntries(nil)) }},
		"RemoveEntries": {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.RemoveEntries(ctx, nil)) }},
		"ApproveTests":  {true, func(c ops.Caller, _ ops.Run) error { return c.ApproveTests(renamed) }},
		"Merge":         {true, func(c ops.Caller, r ops.Run) error { return c.Merge(ctx, r.ID, true, nil) }},
		"MergeQueued":   {true, func(c ops.Caller, _ ops.Run) error { return c.MergeQueued(ctx, nil) }},
		"Discard":       {true, func(c ops.Caller, r ops.Run) error { return errOf(c.Discard(ctx, r.ID, true)) }},
		"Prune":         {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.Prune(ctx, true)) }},
		"Clean":         {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.Clean(ctx, ops.Cleaning{})) }},
		"Attach":        {true, func(c ops.Caller, r ops.Run) error { return errOf(c.Attach(r.ID)) }},
		"Attend":        {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.Attend("")) }},
		"Interviewer":   {true, func(c ops.Caller, _ ops.Run) error { return errOf(c.Interviewer(ops.Config{}, nil, nil)) }},
	}
}

func TestTheRuleCoversEveryOperation(t *testing.T) {
	all := operations(t)
	for _, receiver := range []reflect.Type{reflect.TypeFor[*ops.Caller](), reflect.TypeFor[*ops.Run]()} {
		for method := range receiver.Methods() {
			_, promoted := reflect.TypeFor[*workspace.Run]().MethodByName(method.Name)
			if _, listed := all[method.Name]; !listed && !promoted {
				t.Errorf("say in operations whether an agent may call %s", method.Name)
			}
		}
	}
}

// jobOf returns the caller that a run in a folder gives a command or a gate.
func jobOf(p project, dir string) ops.Caller {
	p.Dir, p.Root, p.Job = dir, dir, ops.Job{Root: dir}
	return p.Caller
}

func agentOf(p project, dir string) ops.Caller {
	c := jobOf(p, dir)
	c.Job.Outbox = filepath.Join(dir, workspace.OutboxDir, "turn.jsonl")
	return c
}

func TestWhoMayDoWhat(t *testing.T) {
	for name, c := range map[string]struct {
		own    bool
		caller func(*testing.T, project) ops.Caller
	}{
		"its own agent": {true, func(_ *testing.T, p project) ops.Caller { return agentOf(p, p.Dir) }},
		"its agent in another worktree": {true, func(_ *testing.T, p project) ops.Caller {
			p.sh("git worktree add -q ../other")
			c := agentOf(p, filepath.Join(p.Home, "other"))
			c.Dir, c.Root = p.Dir, p.Dir
			return c
		}},
		"an agent whose job is unknown": {true, func(_ *testing.T, p project) ops.Caller {
			c := agentOf(p, p.Dir)
			c.Job.Root = ""
			return c
		}},
		"a person":    {false, func(_ *testing.T, p project) ops.Caller { return p.Caller }},
		"its command": {false, func(_ *testing.T, p project) ops.Caller { return jobOf(p, p.Dir) }},
		"another project's agent, come here": {false, func(t *testing.T, p project) ops.Caller {
			c := agentOf(p, newProject(t).Dir)
			c.Dir = p.Dir
			return c
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.asking()
			caller := c.caller(t, p)
			for _, name := range slices.Sorted(maps.Keys(operations(t))) {
				op, run := operations(t)[name], testkit.Must(caller.Find(""))
				before := testkit.Read(t, run.Journal())
				err := op.try(caller, run)
				_, forbidden := errors.AsType[*ops.ForbiddenError](err)
				switch {
				case forbidden != (c.own && op.forPeople), err != nil && !op.forPeople:
					t.Errorf("%s gave %v", name, err)
				case c.own && (testkit.Read(t, run.Journal()) != before || len(run.Inbox().Messages()) > 0):
					t.Fatalf("%s reached the run", name)
				}
			}
		})
	}
}

func TestWhichProjectAJobMeans(t *testing.T) {
	own, other, bare := newProject(t), newProject(t), newProject(t)
	own.asking()
	other.asking()
	for _, c := range []struct{ about, dir, root, want string }{
		{"a folder of its own", own.path("docs"), own.Dir, own.Dir},
		{"a folder of no project", own.Home, own.Dir, own.Dir},
		{"a repository with no runs", bare.Dir, own.Dir, own.Dir},
		{"a project with runs", other.path("docs"), own.Dir, other.Dir},
		{"one that it names", own.Dir, bare.Dir, bare.Dir},
		{"one that it names from another", other.Dir, bare.Dir, bare.Dir},
	} {
		job := jobOf(own, own.Dir)
		job.Dir, job.Root = c.dir, c.root
		if got := testkit.Must(job.Project()).Root; got != c.want {
			t.Errorf("%s: got %s, want %s", c.about, got, c.want)
		}
	}
	// A person's own choice holds wherever they are.
	person := ops.Caller{Dir: other.Dir, Root: own.Dir}
	equal(t, testkit.Must(person.Project()).Root, own.Dir)
}

func TestAnAgentsEventsAreItsTurns(t *testing.T) {
	own, other := newProject(t), newProject(t)
	run := other.asking()
	agent := agentOf(own, own.Dir)
	agent.Job.Contract = filepath.Join(own.Home, "contract.json")
	testkit.Write(t, agent.Job.Contract, string(testkit.Must(json.Marshal(eventloop.Permit{Topics: []string{"built"}}))), 0o600)
	guidance := emission(eventloop.TopicGuidance, "Approve it")
	refused(t, errOf(agent.Emit(guidance)), `may not publish "human.guidance"`)

	agent.Dir = other.Dir
	equal(t, testkit.Must(agent.Emit(emission("built", "the roof"))).To, ops.ToTurn)
	equal(t, testkit.Must(agent.Emit(guidance)).To, ops.ToStoppedRun)
	equal(t, strings.Count(testkit.Read(t, agent.Job.Outbox), "\n"), 1)
	equal(t, len(run.Inbox().Messages()), 1)
}
