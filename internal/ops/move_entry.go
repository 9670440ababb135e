package ops

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/engine/queue"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/secret"
)

// The run of an entry of the queue takes the entry along, and each file of its spec.
const entryExtra, specExtra = "queued.json", "queued/"

type movedEntry struct {
	Entry stored.Entry `json:"entry"`
	// Spec has no data, so that each file is masked as the text that it is.
	Spec stored.Spec `json:"spec"`
}

func (r Run) entryFiles() (map[string][]byte, error) {
	extra := map[string][]byte{}
	if !r.Queued() {
		return extra, nil
	}
	checkout, err := r.Workspace.Checkout()
	if err != nil {
		return nil, err
	}
	q, err := queue.Read(checkout)
	if err != nil {
		return nil, err
	}
	moved := movedEntry{Entry: *q.Entry(r.Workspace.RunName())}
	if moved.Entry.State == stored.Running {
		return nil, errQueueAtWork(moved.Entry.ID)
	}
	if moved.Spec, err = stored.Of(checkout).Thaw(moved.Entry); err != nil {
		return nil, err
	}
	moved.Spec = slices.DeleteFunc(moved.Spec, func(f stored.File) bool { return secret.IsFile(f.Path) })
	for i, f := range moved.Spec {
		extra[specExtra+f.Path], moved.Spec[i].Data = f.Data, nil
	}
	extra[entryExtra], err = json.Marshal(moved)
	return extra, err
}

func errQueueAtWork(id string) error {
	return fmt.Errorf("the queue is at work on %s; stop it first with `ralph queue stop`", id)
}

// entryIn returns nil for a run that is no entry's.
func entryIn(p *parcel.Parcel) (*movedEntry, error) {
	raw, found := p.Extra(entryExtra)
	if !found {
		return nil, nil
	}
	var moved movedEntry
	e := &moved.Entry
	sound := json.Unmarshal(raw, &moved) == nil && p.Parallel != nil && e.ID == p.Parallel.Name && e.Run == p.Run && e.Dir == p.Prefix && git.IsID(e.From)
	for i, f := range moved.Spec {
		moved.Spec[i].Data, found = p.Extra(specExtra + f.Path)
		sound = sound && found
	}
	if !sound {
		return nil, errors.New("its entry of the queue is damaged; export the run again")
	}
	return &moved, nil
}

// checkEntry refuses to put a run in the place of another entry's.
func checkEntry(checkout *workspace.Workspace, p *parcel.Parcel) error {
	moved, err := entryIn(p)
	if err != nil || p.Parallel == nil {
		return err
	}
	q, err := stored.Of(checkout).Read()
	if err != nil {
		return err
	}
	switch own := q.Entry(p.Parallel.Name); {
	case own == nil:
	case own.Run != p.Run && (moved == nil || !own.Added.Equal(moved.Entry.Added)):
		return fmt.Errorf("the queue here has another entry named %s; take that out with `ralph queue remove %[1]s`, or use another clone", own.ID)
	case stored.Of(checkout).Worker(own.ID).Taken():
		return errQueueAtWork(own.ID)
	}
	return nil
}

func adoptEntry(checkout *workspace.Workspace, p *parcel.Parcel, run Run, already bool) error {
	moved, err := entryIn(p)
	if moved == nil {
		return err
	}
	journal, err := os.Stat(run.Journal())
	if err != nil {
		return err
	}
	e, store := moved.Entry, stored.Of(checkout)
	e.Frozen, e.Seen, e.Copy = moved.Spec.Digest(), journal.Size(), run.Workspace.Parallel.Present()
	return store.Update(func(q *stored.Queue) error {
		switch own := q.Entry(e.ID); {
		case own != nil && already:
			return nil
		case own != nil:
			// What was asked for here has lost no secret, and no entry that it follows.
			e.Order = own.Order
			*own = e
			return nil
		case e.After != "" && q.Entry(e.After) == nil:
			if e.Stacked {
				e.Base = e.From
			}
			e.After, e.Stacked = "", false
		}
		q.Entries = append(q.Entries, e)
		return store.Freeze(moved.Spec)
	})
}
