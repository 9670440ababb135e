package host

import (
	"cmp"
	"time"

	"github.com/ralph/ralph/internal/engine/runner"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/phrase"
)

// An aftermath is what is known of the time since the last session was killed.
type aftermath struct {
	proc.Testimony
	// survivors says that its processes were still at work when this one began.
	survivors bool
}

// FoundSurvivors tells the host that processes of a killed ralph have only now been ended.
func (h *Host) FoundSurvivors() { h.aftermath.survivors = true }

// callWitness acts on the record that opens a session: the last one's jobs are
// recovered by then, and none of its own has begun. With no witness, a KILL is only dated less well.
func (h *Host) callWitness(record *journal.Record) {
	if record.Started != nil || record.Resumed != nil {
		h.witness, _ = proc.StartWitness(h.run.Dir)
	}
}

// cutoff says until when the jobs of a session that was last seen then can have worked.
func (a aftermath) cutoff(lastSeen time.Time) git.Cutoff {
	killed := cmp.Or(a.Killed, lastSeen)
	switch {
	case !a.Gone.IsZero():
		return git.Cutoff{Sure: killed, Files: a.Gone, Commits: a.Gone}
	case a.survivors || !a.Called || !a.Killed.IsZero():
		// The user has had time to commit, and a commit of theirs must never be undone.
		return git.Cutoff{Sure: killed, Files: time.Now(), Commits: killed}
	}
	// All ended at once, as in a power cut, and before the journal's next tick.
	end := lastSeen.Add(2 * runner.Heartbeat)
	return git.Cutoff{Sure: lastSeen, Files: end, Commits: lastSeen}
}

// snapshotAsLeft records the tree as a killed job left it. The survey that
// follows finds the rest, which is the user's.
func (h *Host) snapshotAsLeft(t *tree, record *journal.Record) (err error) {
	var doubts git.Doubts
	if t.last, doubts, err = t.snapshotter.TakeAsOf(*t.cutoff); err != nil {
		return err
	}
	if record.Tree != nil {
		// This follows an undo. The job's first snapshot has said all that there is.
		return nil
	}
	if taken, _ := splitOwnOutput(t.repo.Top, doubts.Taken); len(taken) > 0 {
		record.Notices = append(record.Notices, "cannot tell who changed "+phrase.Paths(taken)+" after ralph was killed; taken for the interrupted work's")
	}
	if len(doubts.Left) == 0 {
		return nil
	}
	notice := "cannot tell who changed " + phrase.Paths(doubts.Left) + " after ralph was killed; taken for yours"
	if t.holdsTheirs(doubts.Left) {
		ref, err := h.keepTheirs(t, doubts.Left)
		if err != nil {
			return err
		}
		notice += "; your uncommitted work as it was is on " + ref
	}
	record.Notices = append(record.Notices, notice)
	return nil
}
