package parcel

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/secret"
)

// A view is a working tree as it is to be packed, before its snapshot is sifted.
type view struct {
	Tree
	// name is the journal's for it.
	name string
	// repo is nil unless the run's files are on disk.
	repo     *git.Repo
	worktree git.Worktree
	// uncommitted lists paths that may stay behind.
	uncommitted []string
	// papers maps each ignored file that travels to where it is read from.
	papers map[string]string
}

func (k *packing) viewTrees() ([]view, error) {
	views := []view{{}}
	if p := k.w.Parallel; p != nil {
		views[0].Copy = p.Branch()
	}
	for _, name := range slices.Sorted(maps.Keys(k.snapshots)) {
		if tree, found := k.store.WorktreeOn(k.run.ItemBranch(name)); k.unmerged[name] && found && tree.Present() {
			views = append(views, view{name: name, Tree: Tree{Copy: tree.Branch}})
		}
	}
	for i := range views {
		v := &views[i]
		if err := k.view(v); err != nil {
			return nil, err
		}
		if err := k.findPapers(v); err != nil {
			return nil, err
		}
	}
	if views[0].Copy == "" && views[0].repo != nil {
		return views, nil
	}
	// A copy may have been given less than the agents could read.
	ignored, err := k.store.Ignored()
	k.learnIgnored(k.store, ignored)
	return views, err
}

func (k *packing) view(v *view) (err error) {
	at, last := k.position(v.name), k.snapshots[v.name]
	if v.Branch, v.Head, v.Snapshot, v.uncommitted = at.Branch, at.Commit, last.Commit, keys(k.theirs); v.name != "" {
		v.uncommitted = nil
	}
	if v.repo, err = k.repoOf(v); err != nil || !k.ended() {
		return err
	}
	if v.Snapshot != "" && len(k.store.Lacks([]string{v.Snapshot})) > 0 {
		v.Snapshot = "" // The user has pruned the run's refs.
	}
	if v.repo == nil {
		return k.viewBranch(v)
	}
	if err := v.repo.Unfinished(); err != nil {
		return err
	}
	now, err := v.repo.Capture(v.Snapshot)
	if err != nil {
		return err
	}
	v.Branch, v.Head, v.Snapshot = now.Branch, now.Head, now.Commit
	v.uncommitted, err = v.repo.UncommittedFiles()
	return err
}

// repoOf returns nil for a worktree that is gone, and for a checkout that has gone on to other work.
func (k *packing) repoOf(v *view) (*git.Repo, error) {
	if v.Copy != "" {
		if v.worktree, _ = k.store.WorktreeOn(v.Copy); v.worktree.Path == "" || !v.worktree.Present() {
			v.worktree = git.Worktree{}
			return nil, nil
		}
		return git.Open(v.worktree.Path)
	}
	at, err := k.store.Position()
	if _, stands := k.branches[""]; stands && at.Branch != v.Branch || k.w.Superseded(k.run) {
		return nil, err
	}
	return k.store, err
}

// viewBranch is for a run whose files are no longer on disk. Its work may have been committed since its last snapshot.
func (k *packing) viewBranch(v *view) error {
	branch := cmp.Or(v.Copy, v.Branch)
	if branch == "" || v.Copy == "" && !k.Loop.Status().Ending.Reason.Final() {
		return nil
	}
	tip, err := k.store.Tip(branch)
	if tip != "" && (v.Copy != "" || tip != v.Head && k.store.Contains(tip, v.Head)) {
		v.Branch, v.Head, v.Snapshot = branch, tip, ""
	}
	return err
}

// largestPapers is the size of the largest ignored folder that is searched. Larger ones hold dependencies or build output.
const largestPapers = 16 << 20

func (k *packing) findPapers(v *view) error {
	v.papers = map[string]string{}
	if v.repo != nil {
		ignored, err := v.repo.Ignored()
		if err != nil {
			return err
		}
		k.learnIgnored(v.repo, ignored)
		for _, entry := range ignored {
			k.searchIgnored(v, entry)
		}
	}
	for name, hash := range k.notes {
		tree, file, inTree := noteAt(k.run, k.prefix, name)
		switch {
		case !inTree || tree != path.Base(cmp.Or(v.name, ".")) || name == k.w.Memories() || k.changed[file]:
		case v.repo != nil && k.ended():
			v.papers[file] = filepath.Join(v.repo.Top, file)
		case hash != "":
			v.papers[file] = host.NoteCopy(k.run, hash)
		}
	}
	return nil
}

// noteAt returns the last part of the name of a note's tree, which is "." for the run's own, and the note's path there.
func noteAt(run workspace.Run, prefix, name string) (tree, file string, inTree bool) {
	tree, file = ".", path.Join(prefix, name)
	if rest, inItem := strings.CutPrefix(name, path.Join(workspace.WorktreesDir, run.ID)+"/"); inItem {
		tree, file, _ = strings.Cut(rest, "/")
	}
	return tree, file, !path.IsAbs(name) && git.IsWorkPath(file)
}

func (k *packing) learnIgnored(repo *git.Repo, ignored []string) {
	for _, name := range lists.Filter(ignored, holdsSecrets) {
		k.learnFrom(name, k.unread(filepath.Join(repo.Top, name)), nil)
	}
}

// holdsSecrets passes over a dependency's files, such as a parser's tokens.json.
func holdsSecrets(ignored string) bool {
	return secret.IsFile(ignored) && !dependencies().MatchString(ignored)
}

var dependencies = lazy.Compile(`(^|/)(node_modules|vendor|site-packages)/`)

func (k *packing) searchIgnored(v *view, entry string) {
	top := filepath.Join(v.repo.Top, entry)
	if k.bulky[top] = k.bulky[top] || git.Exceeds(top, largestPapers); k.bulky[top] && !k.included.Names(path.Clean(entry)) {
		if k.isWritten(entry) {
			v.uncommitted = append(v.uncommitted, entry)
		}
		return
	}
	// What cannot be read cannot travel.
	_ = walkFiles(top, func(name string) error {
		file := filepath.Join(top, strings.TrimPrefix(name, top))
		name = strings.TrimPrefix(file, v.repo.Top+"/")
		if k.isPaper(v, entry, name, file) {
			v.papers[name] = file
		} else if holdsSecrets(name) {
			k.learnFrom(name, k.unread(file), nil)
		}
		return nil
	})
}

// isPaper tells the run's ignored work, such as a plan, from the user's ignored files and from what tools leave.
func (k *packing) isPaper(v *view, entry, name, file string) bool {
	_, came := k.crossed.Trees[v.Copy].Files[name]
	switch {
	case !git.IsWorkPath(name), strings.Contains("/"+name, "/"+workspace.AgentDir+"/"), strings.Contains("/"+name, "/"+workspace.OutboxDir+"/"):
		return false
	case k.included.Match(name) || k.given[name]:
		return k.Passes(name)
	case secret.IsFile(name):
		return false
	case came || k.isNeeded(name):
		return true
	}
	info, err := os.Lstat(file)
	if err != nil || info.ModTime().Before(k.began()) {
		return false
	}
	if k.isWritten(entry) || workspace.Borrowed(name) {
		return true
	}
	return (isDocument(name) || path.Ext(name) == ".txt") && k.atWork(v.name, info.ModTime()) && !byTools().MatchString(name) && !k.inItem(v, file)
}

var byTools = lazy.Compile(`(^|/)(node_modules|vendor|\.?venv|site-packages|\.tox|target|build|dist|[^/]*(cache_*|\.egg-info))/`)

// inItem reports a file of a worktree that lies inside the tree.
func (k *packing) inItem(v *view, file string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(k.tops)), func(top string) bool {
		return len(top) > len(v.repo.Top) && strings.HasPrefix(file, top+"/")
	})
}

// isWritten reports an ignored file or folder that a hat's `writes` spells out.
func (k *packing) isWritten(entry string) bool {
	entry, inside := strings.CutPrefix(entry, k.prefix)
	for pattern := range k.writes {
		if inside && entry != ".ralph/" && (pattern == entry || strings.HasSuffix(entry, "/") && strings.HasPrefix(pattern+"/", entry)) {
			return true
		}
	}
	return false
}

func (k *packing) packTrees(m *Manifest) (err error) {
	withheld := map[string]bool{}
	for i, v := range k.views {
		if k.sieve.Spare(v.Head); v.Snapshot != "" {
			if v.Snapshot, err = k.sieve.Commit(v.Snapshot); err != nil {
				return err
			}
		}
		if v.worktree.Path != "" {
			v.Pedigree = v.worktree.Pedigree(k.Passes)
		}
		for name, file := range v.papers {
			if err := k.putFile(paperName(i, name), file, k.paper(name)); err != nil {
				return err
			}
		}
		for _, name := range v.uncommitted {
			if !k.Passes(name) || k.unstored[name] {
				withheld[name] = true
			}
		}
		m.Trees = append(m.Trees, v.Tree)
	}
	m.Withheld = keys(withheld)
	return nil
}

// Mask is the mesh's, and also takes this machine's folders out of the run's settings.
func (k *packing) Mask(name string, data, committed []byte) []byte {
	if data = k.mesh.Mask(name, data, committed); k.isSetting(name, data) {
		return k.cloak.hide(data)
	}
	return data
}

func paperName(tree int, name string) string { return fmt.Sprintf("%s%d/%s", papersDir, tree, name) }

func (k *packing) paper(name string) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) {
		if k.given[name] {
			return data, nil
		}
		return k.told(k.Mask(name, data, nil))
	}
}

// Exposed lists the files in the run's commits that hold a secret of the user's. A commit cannot be masked.
func (p *Packer) Exposed() ([]string, error) {
	heads, exposed := keys(p.commits), map[string]bool{}
	for _, v := range p.views {
		heads = append(heads, v.Head)
	}
	err := p.store.Committed(p.start, slices.DeleteFunc(heads, func(id string) bool { return id == "" }), func(name string, data []byte) {
		holds := !slices.Equal(p.secrets.Mask(data, nil), data)
		if holds && p.start != "" {
			before, _ := p.store.FileAt(p.start, p.store.Relative(filepath.Join(p.store.Top, name)))
			holds = !slices.Equal(p.secrets.Mask(data, before), data)
		}
		if p.Passes(name); !p.given[name] && (holds || p.theirs[name] && secret.IsFile(name)) {
			exposed[name] = true
		}
	})
	return keys(exposed), err
}
