package parcel

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/scratchpad"
)

// Import brings the run into a clone, of which any workspace may be given. It runs nothing and
// overwrites nothing, and what it refuses leaves the clone as it was. If it is killed, it may be repeated.
func (p *Parcel) Import(ctx context.Context, w *workspace.Workspace) (Arrived, error) {
	u, err := p.unpackIn(w)
	if err != nil {
		return Arrived{}, err
	}
	if u.story, err = p.replay(); err != nil {
		return Arrived{}, err
	}
	u.Already = u.crossed.Parcel == p.Commit && !u.crossed.Mirrored && files.Exists(u.Run.Journal())
	if u.Already {
		err := u.open()
		return u.Arrived, err
	}
	release, err := u.lock(ctx)
	if err != nil {
		return Arrived{}, err
	}
	defer release()
	if err := inTurn(u.checkProject, u.checkPast, u.checkTrees, u.admit); err != nil {
		return Arrived{}, err
	}
	return u.settle(ctx)
}

// inTurn stops at the first step that fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacking) lock(ctx context.Context) (release func(), _ error) {
	w := u.checkout
	if u.Parallel != nil {
		if w = u.checkout.ParallelNamed(u.Parallel.Name); w == nil || !w.Parallel.Present() {
			return func() {}, nil
		}
	}
	lock, err := w.Lock(ctx, false)
	if err != nil {
		return nil, err
	}
	return lock.Release, nil
}

// checkProject lets any run into a repository that has no commit.
func (u *unpacking) checkProject() error {
	head, err := u.checkout.Repo.Head()
	if err != nil || head == "" || files.Exists(u.Run.Journal()) {
		return err
	}
	if u.Trees[0].Head == "" {
		return errForeign
	}
	related, err := u.repo.Related(u.Trees[0].Head)
	if err == nil && !related {
		return errForeign
	}
	return err
}

// checkPast holds the run that is here to being an earlier state of the one that arrives.
func (u *unpacking) checkPast() error {
	if u.Parallel != nil && slices.ContainsFunc(u.state.Runs(), func(r workspace.Run) bool { return r != u.Run }) && !files.Exists(u.Run.Journal()) {
		return fmt.Errorf("another run here has the name %s; import this one in another clone", u.Parallel.Name)
	}
	if unfinished := u.Run.Rewinding(); unfinished != nil {
		return unfinished
	}
	past := newStory()
	if _, err := past.Replay(u.Run.Journal(), past.add); errors.Is(err, fs.ErrNotExist) || err == nil && past.Loop == nil {
		return nil
	} else if err != nil {
		return err
	}
	if !past.began().Equal(u.story.began()) {
		return fmt.Errorf("another run here has the id %s; import this one in another clone", u.Parcel.Run)
	}
	u.past = past
	if !u.follows(past.records[len(past.records)-1]) {
		return fmt.Errorf("the run %s has gone further here, or another way; to have both, import this one in another clone", u.Parcel.Run)
	}
	return nil
}

// follows reports that the parcel has a record, be it among those that a rewind has set aside.
func (u *unpacking) follows(last journal.Record) bool {
	same := func(r journal.Record) bool {
		return r.Seq == last.Seq && r.At.Equal(last.At) && r.Rewound == last.Rewound
	}
	for _, name := range u.namesIn(runDir + "rewinds/") {
		if filepath.Base(name) != "journal.jsonl" {
			continue
		}
		lines, _ := u.read(runDir + "rewinds/" + name)
		for line := range bytes.Lines(lines) {
			if r, err := journal.Parse(line); err == nil && same(r) {
				return true
			}
		}
	}
	return slices.ContainsFunc(u.story.records, same)
}

func (u *unpacking) admit() error {
	if u.quarantine == nil {
		return nil
	}
	return u.quarantine.Admit()
}

// settle does all that there is to do once nothing stands in the way.
func (u *unpacking) settle(ctx context.Context) (Arrived, error) {
	if err := inTurn(
		u.setRefs, u.claim, u.addMemories, func() error { return u.placeTrees(ctx) }, func() error { return u.writeFolder(nil) },
		u.open, u.announce, func() error { return u.noteCrossing(u.Run, u.repos, false) },
	); err != nil {
		return Arrived{}, err
	}
	return u.Arrived, nil
}

func (u *unpacking) addMemories() error {
	if _, found := u.files[memoriesFile]; !found {
		return nil
	}
	text, err := u.read(memoriesFile)
	if name := u.Prefix + scratchpad.MemoriesPath; err != nil || u.Parallel == nil && u.comesWithTree(name) {
		return err
	}
	_, err = scratchpad.Memories(u.checkout.Path(u.checkout.Memories())).Restore(u.places.fill(text))
	return err
}

// comesWithTree reports a file that the project commits, as some do their memories.
func (u *unpacking) comesWithTree(name string) bool {
	t := u.Trees[0]
	_, err := u.repo.FileAt(cmp.Or(t.Snapshot, t.Head), u.repo.Relative(filepath.Join(u.repo.Top, name)))
	return err == nil
}

// announce writes what people and scripts read under .ralph/.
func (u *unpacking) announce() error {
	w, run := u.Workspace, u.Run
	if u.Trees[0].gone() {
		return nil
	}
	for name, text := range map[string]string{workspace.LoopIDMarker: run.ID, workspace.EventsMarker: run.EventsFile()} {
		if err := files.Replace(w.Path(name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return history.WriteEventFile(w.Path(run.EventsFile()), run.Journal())
}
