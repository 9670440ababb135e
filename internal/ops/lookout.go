package ops

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// News is something that a person who is away should hear once. It is a question,
// or the ending of a run, an entry or the queue. With none, there is only the key to remember.
type News struct {
	// Key is the same whenever this is found again. A question's is its ticket.
	Key string
	// Run is the id of the run that asks.
	Run      string
	Question *Asked
	Ending   *RunEnding
	// Entry is done, or has failed.
	Entry *Entry
	Queue *QueueEnding
}

// A RunEnding is how a run outside the queue ended.
type RunEnding struct {
	report.Status
	// Pull is nil unless the run has completed, and was to have a pull request.
	Pull *stored.Pull
}

// A Lookout finds a project's news from what is stored, and so misses nothing
// that happened while nobody looked. It is for one goroutine.
type Lookout struct {
	phone Phone
	runs  map[string]*sighting
	// queueBegan is when the queue was set running, if it has been seen to run.
	queueBegan time.Time
}

// A sighting is what a run's journal held when it was last replayed.
type sighting struct {
	stamp string
	news  []News
	// rest is the time until which a live run is not replayed again.
	rest time.Time
	// attended is when the process that waits for its answers began, or zero.
	attended time.Time
}

// Lookout returns a new one for the phone's project.
func (p Phone) Lookout() *Lookout { return &Lookout{phone: p} }

// News lists the open questions, and the endings since a time, that have not been told.
func (l *Lookout) News(since time.Time, told func(key string) bool) ([]News, error) {
	checkout := l.phone.checkout
	store := stored.Of(checkout)
	live := store.Driver().Taken()
	q, err := store.Read()
	if err != nil {
		return nil, err
	}
	round := lookRound{Lookout: l, since: since, told: told, queue: q, queueLive: live || store.Driver().Taken() || q.Abroad(), seen: map[string]*sighting{}}
	round.tree(checkout, nil)
	for _, name := range checkout.ParallelNames() {
		tree, _ := checkout.ParallelRun(name, "")
		round.tree(tree, q.Entry(name))
	}
	round.entries()
	round.queueEnding()
	l.runs = round.seen
	return slices.DeleteFunc(round.news, func(n News) bool { return told(n.Key) }), nil
}

// A lookRound is one call of News.
type lookRound struct {
	*Lookout
	since     time.Time
	told      func(key string) bool
	queue     *stored.Queue
	queueLive bool

	seen map[string]*sighting
	news []News
}

// tree replays no run that is known to have nothing new. Entry is nil outside the queue.
func (r *lookRound) tree(tree *workspace.Workspace, entry *stored.Entry) {
	holder := tree.Holder()
	for i, run := range slices.Backward(tree.Runs()) {
		info, err := os.Stat(run.Journal())
		if err != nil {
			continue
		}
		// A journal that no process drives changes only by a continuation or a rewind.
		key, recent := fmt.Sprint(run.ID, "@", info.Size()), info.ModTime().After(r.since)
		if recent && files.Exists(pullFile(run)) {
			key += " delivered"
		}
		switch live := holder != nil && holder.Run == run.ID; {
		case live:
			r.sight(run, key, true, false).attended = holder.Started
		case entry != nil && entry.State == stored.Waiting:
			if s := r.sight(run, key, false, false); r.queueLive {
				s.attended = r.queue.Began
			}
		case r.told(key):
		case entry != nil && recent:
			// Its entry speaks for it, even once that has been removed.
			r.news = append(r.news, News{Key: key})
		case entry == nil && (recent || i == 0 && tree == r.phone.checkout):
			r.sight(run, key, false, recent)
		}
	}
}

// sight spends at most a twentieth of the time on replays of a live run, however long its journal is.
func (r *lookRound) sight(run workspace.Run, key string, live, withEnding bool) *sighting {
	const thrift = 20
	s, stamp := r.runs[run.ID], fmt.Sprint(key, withEnding, stampOf(run, live))
	if began := time.Now(); s == nil || s.stamp != stamp && (!live || began.After(s.rest)) {
		s = &sighting{stamp: stamp}
		if !s.replay(r.phone.Caller, run.ID, key, live, withEnding) {
			s.stamp = ""
		}
		s.rest = time.Now().Add(thrift * time.Since(began))
	}
	s.attended, r.seen[run.ID], r.news = time.Time{}, s, append(r.news, s.news...)
	return s
}

// replay reports false if the run is not as the caller found it. One that cannot be read has no news.
func (s *sighting) replay(c Caller, id, key string, live, withEnding bool) (settled bool) {
	run, err := c.Find(id)
	if err != nil {
		return true
	}
	g, past, err := run.glance(time.Now(), func(journal.Step) {})
	if err != nil {
		return true
	} else if past.Live != live {
		return false
	}
	switch ending := past.Loop.Status().Ending; {
	case live && ending == nil, ending != nil && ending.Reason == eventloop.Waiting:
		for _, q := range g.Asked {
			s.news = append(s.news, News{Key: q.Ticket, Run: id, Question: &q})
		}
	case withEnding:
		news := News{Key: key, Ending: &RunEnding{Status: g.Status}}
		if g.State == history.Completed && past.Setup.Flags.Pull != "" {
			news.Ending.Pull = keptPull(run.Run)
		}
		s.news = []News{news}
	}
	return true
}

// PassOver lets each agent go on whose own question has waited that long in a live run or
// queue, as News last found them, and returns those questions. That of an `ask` hat always waits.
func (l *Lookout) PassOver(timeout time.Duration) (passed []Asked) {
	words := "Nobody answered within " + phrase.Duration(timeout) + ". Take the safest conventional option, write down what you assumed, and go on."
	for _, s := range l.runs {
		for _, n := range s.news {
			q := n.Question
			if q == nil || !q.ByAgent || s.attended.IsZero() || min(time.Since(q.Since), time.Since(s.attended)) < timeout {
				continue
			}
			// It fails if a person has just answered.
			if _, _, err := l.phone.Caller.AnswerTicket(q.Ticket, []string{words}); err == nil {
				passed = append(passed, *q)
			}
		}
	}
	return passed
}
