package host

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/quota"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
)

// heldBack returns the record of a turn that is not to start, for want of quota.
// To the core it is provider trouble, so it spends nothing, and falls back or waits.
func (h *Host) heldBack(turn eventloop.StartTurn) (_ journal.Record, held bool) {
	b := turn.Backend
	b.Name, _ = backend.Resolve(h.workflow(), b.Name) // the turn reports a fault in the name
	trouble := cmp.Or(h.othersRefusal(b), h.reserve(b.Name), h.onlyExtraLeft(b.Name))
	if trouble == nil {
		return journal.Record{}, false
	}
	return newRecord(eventloop.Finished{Trouble: trouble, OpenTasks: h.openTasks()}), true
}

// othersRefusal counts only while the run that met it is live. One that the user
// has stopped may have been stopped to log in to another account.
func (h *Host) othersRefusal(b eventloop.Backend) *eventloop.Trouble {
	met := h.workspace.Quotas().Refusal(b)
	if !met.Until.After(time.Now()) || met.At.Before(h.retried) || met.Root == h.workspace.Root {
		return nil
	}
	if w, err := workspace.Open(met.Root); err != nil || !w.IsRunning(met.Run) {
		return nil
	}
	met.Message = "the run " + met.Run + " was told: " + met.Message
	return &met.Trouble
}

func (h *Host) reserve(cli string) *eventloop.Trouble {
	share := h.player.Setup.Flags.Reserve
	if share == 0 {
		return nil
	}
	reading := h.workspace.Quotas().Reading(cli)
	low, found := reading.Below(share, time.Now())
	if !found || reading.At.Before(h.retried) {
		return nil
	}
	return &eventloop.Trouble{Class: eventloop.ClassReserve, Until: low.ResetAt.UTC(), Stated: true, Message: fmt.Sprintf(
		"%.0f%% of the quota is left until %s, and --reserve keeps %g%%",
		100*max(0, 1-low.Used), phrase.Moment(low.ResetAt), float32(100*share))}
}

// onlyExtraLeft keeps a turn from starting on a spent subscription, if paying for more is forbidden.
func (h *Host) onlyExtraLeft(cli string) *eventloop.Trouble {
	if !h.workflow().Loop.NoExtraUsage {
		return nil
	}
	const sliver = 1e-6
	reading := h.workspace.Quotas().Reading(cli)
	full, found := reading.Below(sliver, time.Now())
	if !found || reading.At.Before(h.retried) {
		return nil
	}
	return &eventloop.Trouble{Class: string(stream.UsageLimit), Message: stream.ExtraForbidden, Until: full.ResetAt.UTC(), Stated: true}
}

// shareQuota tells the project's other runs, and this one's later turns, what a turn learnt.
func (h *Host) shareQuota(t endedTurn, record *journal.Record) {
	board, now, b := h.workspace.Quotas(), time.Now().UTC(), t.turn.Backend
	b.Name = t.agent.Name
	note := func(err error) {
		if err != nil {
			record.Notices = append(record.Notices, "what is known of "+b.Name+"'s quota could not be saved: "+err.Error())
		}
	}
	if len(t.Quota.Windows) > 0 {
		note(board.PostReading(b.Name, quota.Reading{Quota: t.Quota, At: now}))
	} else if t.Failure == nil && h.player.Setup.Flags.Reserve > 0 && t.agent.ReportsQuota() && !h.unreported[b.Name] {
		h.unreported[b.Name] = true
		record.Notices = append(record.Notices, b.Name+" reported no quota, as with an API key, so --reserve does not hold for it")
	}
	switch trouble := record.Finished.Trouble; {
	case trouble != nil && trouble.Class == string(stream.UsageLimit):
		note(board.PostRefusal(b, quota.Refusal{Trouble: *trouble, At: now, Root: h.workspace.Root, Run: h.run.ID}))
	case t.Failure == nil && t.turn.Troubles > 0:
		note(board.PostRefusal(b, quota.Refusal{}))
	}
}
