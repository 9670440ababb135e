package ops

import (
	"cmp"
	"fmt"
	"os"

	"github.com/ralph/ralph/eventloop"
	stored "github.com/ralph/ralph/internal/store/queue"
)

// A QueueEnding is how the queue's process ended.
type QueueEnding struct {
	Queue
	Reason eventloop.Reason
}

func (r *lookRound) entries() {
	for _, e := range queueOf(r.queue, r.queueLive).Entries {
		if e.State != stored.Done && e.State != stored.Failed || r.queueLive && awaitsDelivery(e.Entry) {
			continue
		}
		at := r.queue.Began
		if _, run := r.phone.checkout.ParallelRun(e.ID, e.Run); e.Run != "" {
			if info, err := os.Stat(run.Journal()); err == nil {
				at = info.ModTime()
			}
		}
		if at.After(r.since) {
			// A pull request that comes late is news again.
			head, link := cmp.Or(e.Proof, &stored.Proof{}).Head, cmp.Or(e.Pull, &stored.Pull{}).URL
			r.news = append(r.news, News{Key: fmt.Sprintf("%s@%d %s %d %s %s", e.ID, e.Added.Unix(), e.State, e.Seen, head, link), Entry: &e})
		}
	}
}

func (r *lookRound) queueEnding() {
	switch q := r.queue; {
	case q.Began.IsZero() || len(q.Entries) == 0:
	case r.queueLive:
		r.queueBegan = q.Began
	case q.Began.After(r.since) || q.Began.Equal(r.queueBegan):
		ending := &QueueEnding{queueOf(q, false), cmp.Or(q.Ended, eventloop.Crashed)}
		r.news = append(r.news, News{Key: fmt.Sprint("the queue@", q.Began.UnixMicro()), Queue: ending})
	}
}
