package ops

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/engine/depot"
	"github.com/ralph/ralph/internal/engine/fleet"
	"github.com/ralph/ralph/internal/engine/queue"
	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/pace"
)

// An attendance is what a stretch knows of its run while that is driven.
type attendance struct {
	// ctx is the session's, and yield ends it.
	ctx     context.Context
	yield   context.CancelFunc
	session *Session
	// trouble is the last that a provider gave. Resting is the entry's reason, if the run was ended for that.
	trouble *eventloop.Trouble
	resting string

	// post guards the rest. Mail is the last commit of it, and delivered names what has been put in the inbox.
	post      sync.Mutex
	inbox     journal.Inbox
	mail      string
	delivered []string
}

// attend joins a session to the night and to the state remote, until leave.
func (s *stretch) attend(ctx context.Context, session *Session) (_ context.Context, leave func()) {
	const interval = 10 * time.Second
	s.expect(s.worker.entry)
	s.session = session
	s.ctx, s.yield = context.WithCancel(ctx)
	// An outage is for the next push to wait out.
	look := func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		if err := s.collect(ctx); errors.Is(err, depot.ErrLost) {
			s.abandon(err)
		}
	}
	session.opened.Veto, session.opened.Collect = s.veto, func() { look(s.ctx) }
	stop := pace.Every(s.ctx, interval, look)
	return s.ctx, func() {
		stop()
		s.yield()
	}
}

// veto is asked before each turn, when all before it is published and charged.
func (s *stretch) veto() *eventloop.Ending {
	if s.ctx.Err() != nil {
		return queue.Interrupted()
	}
	permit, err := s.Ask(s.ctx)
	if err != nil {
		return queue.Interrupted()
	}
	if err := s.worker.update(func(e *stored.Entry) { e.CostUSD = max(e.CostUSD, permit.CostUSD) }); err != nil {
		return &eventloop.Ending{Reason: eventloop.Failed, Detail: err.Error()}
	}
	return permit.Halt
}

// step charges and publishes what a record has brought, or ends the stretch for a long wait.
func (s *stretch) step(step journal.Step) {
	if step.Turn != nil && step.Finished.CostUSD > 0 {
		s.charge(step.Finished.CostUSD)
	}
	if step.Finished != nil && step.Finished.Trouble != nil {
		s.trouble = step.Finished.Trouble
	}
	status := s.session.opened.Player.Loop.Status()
	switch wait := status.Wait; {
	case s.ctx.Err() != nil, status.Ending != nil, status.Stopping: // the end of the stretch is published
	case wait != nil && wait.Trouble != nil && len(status.Running) == 0 && worthLeaving(wait.Trouble):
		s.trouble, s.resting = wait.Trouble, s.worker.entry.Reason
		s.yield()
	case step.Finished != nil, step.Started != nil, step.Resumed != nil, step.Message != "":
		if err := s.publish(s.ctx); err != nil {
			s.abandon(err)
		}
	}
}

func isQuota(t *eventloop.Trouble) bool {
	return t.Class == string(stream.UsageLimit) || t.Class == eventloop.ClassReserve
}

// worthLeaving is false for a hiccup, which passes sooner than a copy is set up again.
func worthLeaving(t *eventloop.Trouble) bool { return isQuota(t) || time.Until(t.Until) > time.Minute }

// rest returns the wait for a provider that has ended the stretch, or nil. Under
// --until, one that lasts beyond the night counts too, since another login may have quota left.
func (s *stretch) rest(e stored.Entry) *fleet.Rest {
	t := s.trouble
	switch {
	case t == nil || t.Until.IsZero() || e.State != stored.Queued:
		return nil
	case s.resting == "" && (queue.QuotaHalt(e) == nil || s.Terms.Until.IsZero()):
		return nil
	case isQuota(t):
		return &fleet.Rest{Login: s.Login, Until: t.Until}
	}
	return &fleet.Rest{Until: t.Until}
}

// liftOthersWait frees a run from the quota of another login.
func (s *stretch) liftOthersWait(inbox journal.Inbox) error {
	rests := s.Stretch.Rests
	if n := len(rests); n == 0 || rests[n-1].Login == "" || rests[n-1].Login == s.Login {
		return nil
	}
	return inbox.Send(journal.Input{RetryNow: &eventloop.RetryNow{}})
}

// expect says where mail is to go, once the entry has a run.
func (s *stretch) expect(e stored.Entry) {
	if _, run := s.clone.ParallelRun(e.ID, e.Run); e.Run != "" {
		s.inbox = run.Inbox()
	}
}

// collect puts new mail in the run's inbox. It fails with [depot.ErrLost] if the lease is.
func (s *stretch) collect(ctx context.Context) error {
	tips, err := s.lease.Look(ctx)
	s.post.Lock()
	defer s.post.Unlock()
	if err != nil || tips.Mail == "" || tips.Mail == s.mail || s.inbox == "" {
		return err
	}
	mail, err := s.depot.Mail(tips.Mail)
	if err != nil || mail.Trip != s.Stretch.Trip.Number {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(mail.Messages)) {
		if slices.Contains(s.delivered, name) {
			continue
		}
		if err := s.inbox.Put(journal.Message{Name: name, Input: mail.Messages[name]}); err != nil {
			return err
		}
		s.delivered = append(s.delivered, name)
	}
	s.mail = tips.Mail
	return nil
}

// heard lists the mail that has gone from the inbox again.
func (s *stretch) heard() []string {
	s.post.Lock()
	defer s.post.Unlock()
	waiting := s.inbox.Messages()
	return slices.DeleteFunc(slices.Clone(s.delivered), func(name string) bool {
		return slices.ContainsFunc(waiting, func(m journal.Message) bool { return m.Name == name })
	})
}
