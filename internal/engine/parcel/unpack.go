package parcel

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/secret"
)

// Arrived says where a parcel was unpacked.
type Arrived struct {
	Workspace *workspace.Workspace
	Run       workspace.Run
	// Already says that this very parcel was here before, and that nothing was done.
	Already bool
	// Secrets names those that the run's settings lack here.
	Secrets []string
	Notices []string
}

// An unpacking brings a parcel into one clone.
type unpacking struct {
	*Parcel
	Arrived
	checkout *workspace.Workspace
	// state is the workspace that the run's folder is in. It may tell no more than that.
	state   *workspace.Workspace
	crossed crossing
	// story is nil for a mirror, and past unless the clone has the run already.
	story, past *story
	// repos holds the working trees, by [Tree.Copy].
	repos map[string]*git.Repo
}

func (p *Parcel) unpackIn(w *workspace.Workspace) (*unpacking, error) {
	checkout, err := w.Checkout()
	if err != nil {
		return nil, err
	} else if p.Run == "" {
		return nil, errors.New("it holds no run")
	}
	u := &unpacking{Parcel: p, checkout: checkout, repos: map[string]*git.Repo{}}
	if root := filepath.Join(checkout.Repo.Top, p.Prefix); root != checkout.Root {
		// The folder may come only with the run's branch.
		repo := *checkout.Repo
		repo.Prefix = p.Prefix
		u.checkout = &workspace.Workspace{Root: root, Repo: &repo, State: filepath.Join(repo.GitDir, "ralph")}
	}
	top := u.checkout.Repo.Top
	u.state, u.Run = u.checkout, workspace.Run{ID: p.Run, Dir: filepath.Join(u.checkout.State, "runs", p.Run)}
	if p.Parallel != nil {
		u.state, u.Run = u.checkout.ParallelRun(p.Parallel.Name, p.Run)
		top = filepath.Join(copiesOf(top), p.Parallel.Name)
	}
	u.crossed = readCrossing(u.Run)
	p.places = placesOf(u.checkout.Repo, u.Run, top, u.checkout.Repo.Top)
	for i, name := range p.Items {
		p.places[itemToken(i)] = filepath.Join(p.places[token("copies")], u.Run.ItemFolder(name))
	}
	return u, nil
}

// claim gives a parallel run its name here.
func (u *unpacking) claim() (err error) {
	if u.Parallel == nil {
		return nil
	}
	p := workspace.Parallel{Name: u.Parallel.Name, Home: u.checkout.Root, Onto: u.Parallel.Onto, Merge: u.Parallel.Merge}
	p.Why = string(u.places.fill([]byte(u.Parallel.Why)))
	u.state.Parallel = &p
	if err := errors.Join(os.MkdirAll(u.state.State, 0o700), os.MkdirAll(u.checkout.Root, 0o777)); err != nil {
		return err
	}
	return u.state.SetMerge(p.Merge, p.Why)
}

// setRefs keeps what they held here, which may have files that never travelled.
func (u *unpacking) setRefs() error {
	repo, folder := u.checkout.Repo, u.Run.Refs()+"/"
	own, err := repo.Refs(u.Run.Refs())
	if err != nil {
		return err
	}
	var refs []git.Ref
	var replaced []string
	for name, commit := range u.Refs {
		at := slices.IndexFunc(own, func(ref git.Ref) bool { return ref.Name == folder+name })
		if at >= 0 && (own[at].Commit == commit || u.crossed.Refs[name] == commit && !strings.HasPrefix(name, "snapshots")) {
			continue
		} else if at >= 0 && !u.crossed.Mirrored {
			replaced = append(replaced, own[at].Commit)
		}
		refs = append(refs, git.Ref{Name: folder + name, Commit: commit})
	}
	if left := u.crossed.Trees[u.Trees[0].Copy].Head; left != "" && !u.crossed.Mirrored {
		replaced = append(replaced, left)
	}
	if p := u.Parallel; p != nil && p.Saved != "" {
		if err := repo.KeepUnlessSet(parallel.RemovedRef(p.Name), p.Saved); err != nil {
			return err
		}
	}
	if len(replaced) > 0 {
		if err := repo.Keep(folder+replacedRef, "ralph: before an import", replaced...); err != nil {
			return err
		}
	}
	return repo.SetRefs(append(refs, git.Ref{Name: folder + arrivedRef, Commit: u.Commit}))
}

// writeFolder writes the run's files, but for those that an earlier parcel has brought just so.
// The journal comes last, since until then there is no run here, or the one that was.
func (u *unpacking) writeFolder(earlier map[string]git.Listed) error {
	run := u.Run
	if err := errors.Join(os.MkdirAll(filepath.Dir(run.JobFile(0, "")), 0o700), run.SetPrefix(u.Prefix)); err != nil {
		return err
	}
	if err := u.dropStale(); err != nil {
		return err
	}
	for dir, to := range map[string]string{runDir: run.Dir, shelfDir: parallel.PapersDir(u.state)} {
		for _, name := range u.namesIn(dir) {
			if earlier[dir+name] == u.files[dir+name] {
				continue
			}
			data, err := u.read(dir + name)
			file := filepath.Join(to, name)
			if err := cmp.Or(err, os.MkdirAll(filepath.Dir(file), 0o700)); err != nil {
				return err
			}
			if err := os.WriteFile(file, resealed(name, u.places.fill(data)), 0o600); err != nil {
				return err
			}
		}
	}
	if err := run.MarkMoved(u.Lacking); err != nil {
		return err
	}
	return u.writeJournal()
}

// dropStale removes what the run has done away with elsewhere, as a rewind does. Messages
// that wait here stay: the journal knows those that it has taken.
func (u *unpacking) dropStale() error {
	return walkFiles(u.Run.Dir, func(name string) error {
		if _, stays := u.files[runDir+name]; stays || !travels(name) || strings.HasPrefix(name, "inbox/") {
			return nil
		}
		return os.Remove(filepath.Join(u.Run.Dir, name))
	})
}

// writeJournal adds to the file where it can, since a reader may be following it.
func (u *unpacking) writeJournal() error {
	packed, err := u.journal()
	if err != nil {
		return err
	}
	var lines []byte
	for line := range bytes.Lines(journal.Reseal(u.places.fill(packed))) {
		if u.story != nil && secret.Masked(string(line)) {
			line = u.unmask(line)
		}
		lines = append(lines, line...)
	}
	old, _ := os.ReadFile(u.Run.Journal())
	rest, grew := bytes.CutPrefix(lines, old)
	if !grew || len(old) == 0 {
		return files.Replace(u.Run.Journal(), lines, 0o600)
	}
	file, err := os.OpenFile(u.Run.Journal(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(rest)
	return errors.Join(err, file.Sync(), file.Close())
}

// unmask gives a file of settings its secrets back, if this clone has the same file, or had it frozen.
func (u *unpacking) unmask(line []byte) []byte {
	record, err := journal.Parse(line)
	if err != nil || record.Setup == nil || record.Setup.Sources == nil {
		return line
	}
	for i, frozen := range record.Setup.Sources.Files {
		for _, text := range u.versionsOf(frozen.Name) {
			if secret.Masked(frozen.Text) && !secret.Masked(text) && secret.Fits(frozen.Text, text) {
				record.Setup.Sources.Files[i].Text = text
			}
		}
	}
	whole, err := record.Line()
	if err != nil {
		return line
	}
	u.Secrets = slices.Compact(slices.Sorted(slices.Values(secret.MaskedIn(string(whole)))))
	return whole
}

func (u *unpacking) versionsOf(name string) (texts []string) {
	if text, err := files.Read(files.Expand(u.checkout.Root, name), largestSettings); err == nil && isSettings(name) {
		texts = append(texts, config.Mask(text))
	}
	if u.past == nil {
		return texts
	}
	for _, workflow := range u.past.workflows {
		for _, file := range workflow.Sources.Files {
			if file.Name == name {
				texts = append(texts, file.Text)
			}
		}
	}
	return texts
}

// isSettings keeps a parcel from having any other file of this machine read into its journal.
func isSettings(name string) bool {
	ext := filepath.Ext(name)
	return (ext == ".yml" || ext == ".yaml") && (filepath.IsLocal(name) && name[0] != '~' || strings.HasPrefix(filepath.Clean(name), "~/.ralph/"))
}

// open finds the run's workspace, once all is in place.
func (u *unpacking) open() (err error) {
	if u.Workspace, err = workspace.Open(u.checkout.Root); err == nil && u.Parallel != nil {
		u.Workspace = u.Workspace.ParallelNamed(u.Parallel.Name)
	}
	return err
}
