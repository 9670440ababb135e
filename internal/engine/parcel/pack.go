package parcel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/secret"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/view/history"
)

// A Packer packs a run again and again, and does no work twice. The zero
// Packer is ready, and its caller closes it. It is not safe for concurrent use.
type Packer struct {
	// Include holds globs, from the run's root, of the user's own files that are to travel as they are.
	Include []string
	// NoInbox leaves behind the messages that the run has not yet taken.
	NoInbox bool

	*packing
}

// Extra is what a caller adds to a parcel.
type Extra struct {
	// Files are masked as the run's own are.
	Files   map[string][]byte
	Parents []string
	// Workflow, if set, has further secrets to be masked.
	Workflow *hats.Workflow
}

// Packed is a parcel that is on no ref.
type Packed struct {
	Commit string
	Omissions
}

// A packing is all that is known of one journal.
type packing struct {
	*mesh
	w       *workspace.Workspace
	run     workspace.Run
	reader  *journal.Reader
	journal os.FileInfo
	crossed crossing
	prints  []secret.Print
	// studied counts the workflows that have been searched for secrets.
	studied int

	cloak cloak
	// items is the manifest's, and outsides counts the folders outside the project that have a stand-in.
	items    []string
	outsides int

	views []view
	// bulky holds the ignored folders that are too large to search.
	bulky    map[string]bool
	manifest Manifest

	sieve *git.Sieve
	crate *git.Crate
	// stamps holds all that is in the crate, and earlier what was before this pack.
	stamps, earlier map[string]statcache.Stamp
	// written counts the records in the crate, and piece has the lines of the last few.
	written int
	piece   []byte
	// hidden names the secrets that the run's prompt and settings have lost.
	hidden map[string]bool
}

// Close ends the Packer's git process.
func (p *Packer) Close() {
	if p.packing != nil {
		p.reader.Close()
		p.sieve.Close()
		p.packing = nil
	}
}

// Pack takes no lock. Until the run's session has ended it packs the trees and notes as the
// journal last saw them, so it may be called between any two steps; after that, as they are.
// With the zero Run it packs only what is extra.
func (p *Packer) Pack(w *workspace.Workspace, run workspace.Run, extra Extra) (_ Packed, err error) {
	if w.Repo == nil {
		return Packed{}, errors.New("only a run in a git repository can move; run `git init`, and commit what is there")
	} else if run.ID == "" {
		return packWithoutRun(w, extra)
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if err := p.catchUp(w, run); err != nil {
		return Packed{}, err
	}
	if extra.Workflow != nil {
		p.learnWorkflow(extra.Workflow)
	}
	if err := p.look(); err != nil {
		return Packed{}, err
	}
	// A secret that comes to light on the way may be in what is packed already.
	for first := true; first || p.stale; first = false {
		p.review()
		if p.stale {
			p.sieve.Close()
			p.startAfresh()
		}
		if err := p.fill(extra, p.NoInbox); err != nil {
			return Packed{}, err
		}
	}
	commit, err := p.crate.Commit(subject, slices.Concat(extra.Parents, p.manifest.commits(p.store))...)
	return Packed{commit, p.manifest.Omissions}, err
}

const subject = "ralph: a run that moves"

func packWithoutRun(w *workspace.Workspace, extra Extra) (Packed, error) {
	k := &packing{mesh: newMesh(newStory(), w.Repo, "", nil), cloak: placesIn(w.Repo).cloak()}
	k.start, _ = w.Repo.Head()
	k.startAfresh()
	defer k.sieve.Close()
	k.learnEnviron()
	if extra.Workflow != nil {
		k.workflows = append(k.workflows, extra.Workflow)
		k.learnWorkflow(extra.Workflow)
	}
	if err := cmp.Or(k.packExtra(extra), k.put(manifestFile, git.File{Data: fmt.Appendf(nil, `{"format": %d}`, Format)})); err != nil {
		return Packed{}, err
	}
	commit, err := k.crate.Commit(subject, extra.Parents...)
	return Packed{Commit: commit}, err
}

func (p *Packer) catchUp(w *workspace.Workspace, run workspace.Run) error {
	if unfinished := run.Rewinding(); unfinished != nil {
		return unfinished
	}
	info, err := os.Stat(run.Journal())
	if err != nil {
		return err
	}
	// A rewind replaces the file.
	if p.packing == nil || p.run != run || !os.SameFile(info, p.journal) {
		p.Close()
		if p.packing, err = newPacking(w, run, p.Include); err != nil {
			return err
		}
		p.journal = info
	}
	p.w = w
	if err := p.CatchUp(p.reader, p.add); err != nil {
		return err
	} else if p.Loop == nil {
		return &history.NotBegunError{ID: run.ID}
	}
	return nil
}

func newPacking(w *workspace.Workspace, run workspace.Run, include []string) (*packing, error) {
	checkout, err := w.Checkout()
	if err != nil {
		return nil, err
	}
	top, prefix := w.Repo.Top, w.Repo.Prefix
	if w.Parallel != nil {
		top, prefix = w.Parallel.Top(), run.Prefix()
	}
	crossed := readCrossing(run)
	k := &packing{mesh: newMesh(newStory(), checkout.Repo, prefix, crossed.Given), run: run, crossed: crossed, bulky: map[string]bool{}}
	if k.included, err = glob.New(prefix, include); err != nil {
		return nil, err
	}
	k.cloak = placesOf(k.store, run, top, k.store.Top).cloak()
	if k.reader, err = journal.Open(run.Journal()); err != nil {
		return nil, err
	}
	k.startAfresh()
	return k, nil
}

func (k *packing) startAfresh() {
	k.sieve, k.crate, k.stale = k.store.NewSieve(k), k.store.NewCrate(), false
	k.stamps, k.written, k.piece, k.hidden = map[string]statcache.Stamp{}, 0, nil, map[string]bool{}
}

// look learns what it can before anything is packed.
func (k *packing) look() (err error) {
	for _, workflow := range k.workflows[k.studied:] {
		k.learnWorkflow(workflow)
	}
	k.studied, k.prints = len(k.workflows), k.run.Prints()
	k.learnEnviron()
	for _, file := range ownFiles(k.Loop.Workflow()) {
		if text := k.unread(files.Expand(k.w.Home(), file.Name)); text != nil {
			k.learnPhone(string(text))
		}
	}
	kept, _ := os.ReadDir(k.run.Vault())
	for _, file := range kept {
		k.learnFrom("", k.unread(filepath.Join(k.run.Vault(), file.Name())), nil)
	}
	plans, documents, _ := plan.AcceptedFiles(job.Context{RunDir: k.run.Dir}, k.w.Root) // A damaged ledger stops the run, not its move.
	for _, name := range append(plans, documents...) {
		k.reads[strings.TrimPrefix(filepath.Clean(name), k.w.Root+"/")] = true
	}
	k.findPlaces()
	k.views, err = k.viewTrees()
	return err
}

// fill brings the crate up to date.
func (k *packing) fill(extra Extra, noInbox bool) error {
	k.earlier, k.stamps = k.stamps, make(map[string]statcache.Stamp, len(k.stamps))
	for commit := range k.commits {
		k.sieve.Spare(commit)
	}
	k.manifest = Manifest{Format: Format, Run: k.run.ID, Prefix: k.prefix, Items: k.items, Refs: map[string]string{}}
	err := inTurn(k.packRefs, k.packTrees, k.packJournal,
		func() error { return k.packFolder(noInbox) }, func() error { return k.packLeftovers(extra) }, k.packManifest)
	for name := range k.earlier {
		if _, stays := k.stamps[name]; !stays {
			k.crate.Drop(name)
		}
	}
	return err
}

// packManifest comes last, since it tells what the rest has brought to light.
func (k *packing) packManifest() error {
	m := &k.manifest
	if kept := k.sieve.Kept(); kept != "" {
		m.Refs[keptRef] = kept
	}
	m.Given, m.Masked, m.Secrets = keys(k.given), keys(k.masked), keys(k.hidden)
	m.Lacking = lists.Filter(slices.Concat(keys(k.refused), keys(k.unstored), k.crossed.Lacking), func(name string) bool { return k.changed[name] })
	slices.Sort(m.Lacking)
	m.Lacking = slices.Compact(m.Lacking)
	raw, err := json.MarshalIndent(m, "", "\t")
	if err != nil {
		return err
	}
	return k.put(manifestFile, git.File{Data: raw})
}

func keys(set map[string]bool) []string { return slices.Sorted(maps.Keys(set)) }

// Refs that unpacking makes, and the user's index, are not packed.
const (
	keptRef     = "snapshots-mentioned"
	arrivedRef  = "snapshots-arrived"
	replacedRef = "snapshots-replaced"
)

func (k *packing) packRefs() error {
	m := &k.manifest
	refs, err := k.store.Refs(k.run.Refs())
	for _, ref := range refs {
		if name := strings.TrimPrefix(ref.Name, k.run.Refs()+"/"); err == nil && !slices.Contains([]string{keptRef, arrivedRef, replacedRef, "snapshots-staged"}, name) {
			m.Refs[name], err = k.sieve.Commit(ref.Commit)
		}
	}
	p := k.w.Parallel
	if p == nil || err != nil {
		return err
	}
	m.Parallel = &Parallel{Name: p.Name, Onto: p.Onto, Merge: p.Merge, Why: string(k.disguise([]byte(p.Why)))}
	if p.Closed() {
		if saved, _ := k.store.Resolve(parallel.RemovedRef(p.Name)); saved != "" {
			m.Parallel.Saved, err = k.sieve.Commit(saved)
		}
	}
	return err
}

// commits lists what a parcel must keep. A merge that was only begun may have left no commit.
func (m Manifest) commits(repo *git.Repo) (all []string) {
	var doubtful []string
	for _, t := range m.Trees {
		all = append(all, t.Head, t.Snapshot)
		if t.Pedigree != nil && len(t.Pedigree.Merges) > 0 {
			doubtful = append(doubtful, t.Pedigree.Commits()...)
		}
	}
	if m.Parallel != nil {
		all = append(all, m.Parallel.Saved)
	}
	lacking := repo.Lacks(doubtful)
	doubtful = slices.DeleteFunc(doubtful, func(id string) bool { return slices.Contains(lacking, id) })
	return slices.Concat(all, doubtful, slices.Sorted(maps.Values(m.Refs)))
}
