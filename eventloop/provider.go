package eventloop

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/text/phrase"
)

// An outage is a backend's failures in a row. A turn that reaches the model ends it.
type outage struct {
	Trouble
	since time.Time
	count int
}

// key identifies a backend with its model and arguments, since quotas go by model.
func (b Backend) key() string {
	return strings.Join(slices.Concat([]string{b.Name, b.Model, b.Command}, b.Args), "\x00")
}

func (l *Loop) noteTrouble(b Backend, t Trouble) {
	o := l.outages[b.key()]
	if o.since.IsZero() || o.Stated {
		o.since = l.now
	}
	o.Trouble, o.count = t, o.count+1
	if patience := l.workflow.Loop.ProviderPatience; !t.Stated && t.Until.Sub(o.since) > patience+t.Lasts {
		o.Until = time.Time{}
		o.Message += fmt.Sprintf(" (still so after %s; provider_patience_secs is %.0f)", phrase.Irregular(o.count, "try", "tries"), patience.Seconds())
	}
	l.outages[b.key()] = o
}

// chooseBackend picks the first of the hat's backends that is not in trouble.
// With none, it waits for the soonest, or gives up.
func (l *Loop) chooseBackend(s *scope, h *hats.Hat) bool {
	var soonest *Wait
	var reasons []string
	reserved := false
	for _, b := range s.active.brief.backends {
		o, troubled := l.outages[b.key()]
		if !troubled || !o.Until.IsZero() && !o.Until.After(l.now) {
			s.active.backend = b
			return l.cooledDown()
		}
		reasons = append(reasons, fmt.Sprintf("%s (%s): %s", b.Name, o.Class, o.Message))
		reserved = reserved || o.Class == ClassReserve
		if l.worthWaiting(o.Trouble) && (soonest == nil || o.Until.Before(soonest.Until)) {
			soonest = &Wait{Until: o.Until, Backend: b.Name, Trouble: &o.Trouble}
		}
	}
	switch why := strings.Join(reasons, "\n"); {
	case h.Agent.FailOnTrouble && !reserved:
		l.fail(s, why)
	case soonest != nil:
		l.waitFor(soonest)
	case reserved:
		l.blocked = &Ending{Reason: Reserved, Detail: h.ID + " may not use " + why}
	default:
		l.halt(Ending{Reason: BackendDown, Hat: h.ID, Detail: h.ID + " cannot use " + why})
	}
	return false
}

// worthWaiting is false for a reserve with no Until, or the run would wake hours later, unwanted.
func (l *Loop) worthWaiting(t Trouble) bool {
	if t.Class == ClassReserve && (l.session.Until.IsZero() || l.tooLate(t.Until)) {
		return false
	}
	return !t.Until.IsZero()
}

func (l *Loop) cooledDown() bool {
	cooling := l.workflow.Loop.Cooldown > 0 && l.notBefore.After(l.now)
	if cooling {
		l.waitFor(&Wait{Until: l.notBefore})
	}
	return !cooling
}

func (l *Loop) waitFor(w *Wait) {
	switch {
	case l.tooLate(w.Until):
		l.blocked = &Ending{Reason: Deadline, Detail: "the next turn could not start before the time that --until gave"}
		if w.Trouble != nil {
			l.blocked.Detail += fmt.Sprintf(", because of %s (%s): %s", w.Backend, w.Trouble.Class, w.Trouble.Message)
		}
	case l.wait == nil || w.Until.Before(l.wait.Until):
		l.wait = w
	}
}

func (RetryNow) apply(l *Loop) error {
	clear(l.outages)
	return nil
}

// renewPatience restarts provider_patience_secs for each backend on a resume.
// A backend that was given up, or reserved, is tried again; a wait that is under way stands.
func (l *Loop) renewPatience() {
	for key, o := range l.outages {
		if o.Until.IsZero() || o.Class == ClassReserve {
			delete(l.outages, key)
		} else {
			o.since = time.Time{}
			l.outages[key] = o
		}
	}
}
