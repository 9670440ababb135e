package parcel

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/secret"
	"github.com/ralph/ralph/scratchpad"
)

// existing returns a tree's repository, or nil if its worktree is yet to be made.
func (u *unpacking) existing(t Tree) (*git.Repo, error) {
	if t.Copy == "" {
		return u.checkout.Repo, nil
	}
	if tree, found := presentWorktree(u.checkout.Repo, t.Copy); found {
		return git.Open(tree.Path)
	}
	return nil, nil
}

// left returns the commit that a tree's branch had when the run last crossed, or "".
func (u *unpacking) left(t Tree) string {
	if crossed := u.crossed.Trees[t.Copy]; crossed.Branch == t.Branch {
		return crossed.Head
	}
	return ""
}

// checkTrees fails where placeTrees would have to overwrite something.
func (u *unpacking) checkTrees() error {
	for i := range u.Trees {
		if err := u.checkTree(i); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacking) checkTree(tree int) error {
	repo, err := u.existing(u.Trees[tree])
	if err != nil {
		return err
	} else if repo == nil || u.Trees[tree].gone() {
		return u.checkBranch(tree, repo == nil)
	}
	a, _, err := u.arrival(tree, repo)
	if err != nil {
		return err
	}
	return repo.Seeing(u.repo).CheckArrival(a)
}

// checkBranch is for a tree whose files are not to be compared. Unless it has a worktree here, its branch must be free.
func (u *unpacking) checkBranch(tree int, mustBeFree bool) error {
	t := u.Trees[tree]
	loose, _, err := u.filesOf(tree)
	if err != nil {
		return err
	}
	for name := range loose {
		if !git.IsWorkPath(name) {
			return damageError{errOutside(name)}
		}
	}
	if _, err := u.repo.Landing(t.position(), u.left(t)); err != nil || !mustBeFree || t.Branch == "" {
		return err
	}
	return u.repo.RefuseCheckedOut(t.Branch)
}

// arrival says what a tree is to become, and names its papers.
func (u *unpacking) arrival(tree int, repo *git.Repo) (a git.Arrival, papers []string, err error) {
	t := u.Trees[tree]
	a = git.Arrival{To: t.position(), Left: u.left(t), Yielding: map[string]bool{}, Spent: map[string]string{}}
	if a.Files, papers, err = u.filesOf(tree); err != nil {
		return a, nil, err
	}
	crossed := u.crossed.Trees[t.Copy].Files
	for name, f := range crossed {
		a.Spent[name] = f.Here
	}
	rules := newMesh(u.story, u.repo, u.Prefix, u.Given) // as when it was packed
	for name, f := range a.Files {
		isPaper := slices.Contains(papers, name)
		// The clone may have its own spec or settings, or this very file with its secrets.
		a.Yielding[name] = !u.story.changed[name] && (!isPaper || rules.isNeeded(name) || rules.given[name])
		if crossed[name].Packed == repo.Fingerprint(f) {
			a.Yielding[name] = true
			delete(a.Spent, name)
		}
		if isPaper && !rules.given[name] || rules.isSetting(name, f.Data) {
			f.Data = u.places.fill(f.Data)
		}
		if was := crossed[name]; was.Here != was.Packed && secret.Masked(string(f.Data)) {
			// It left without its secrets, which it must not lose by coming back.
			own, _ := os.ReadFile(filepath.Join(repo.Top, name))
			f.Data = []byte(secret.Restore(string(f.Data), string(own)))
		}
		a.Files[name] = f
	}
	u.makeRoomForNotes(a, papers, repo)
	return a, papers, nil
}

// makeRoomForNotes keeps what this clone's own runs have written where the arriving one
// writes too. Their tasks stay in the list, and a scratchpad is archived, as by a new run.
func (u *unpacking) makeRoomForNotes(a git.Arrival, papers []string, repo *git.Repo) {
	for _, name := range papers {
		own, err := os.ReadFile(filepath.Join(repo.Top, name))
		now := repo.FingerprintAt(name)
		_, isNote := u.story.notes[strings.TrimPrefix(name, u.Prefix)]
		if err != nil || !isNote || a.Yielding[name] || now == repo.Fingerprint(a.Files[name]) {
			continue
		}
		if name == u.Prefix+scratchpad.TasksPath {
			a.Files[name] = git.File{Data: joinTasks(own, a.Files[name].Data)}
		} else if now != a.Spent[name] {
			_, id, _ := strings.Cut(now, " ")
			a.Files[path.Join(u.Prefix, workspace.AgentDir, "archive", git.ShortHash(id)+"-"+path.Base(name))] = git.File{Data: own}
		}
		a.Spent[name] = now
	}
	if tasks := u.Prefix + scratchpad.TasksPath; !slices.Contains(papers, tasks) {
		delete(a.Spent, tasks)
	}
}

func joinTasks(own, arriving []byte) (joined []byte) {
	ids := map[string]bool{}
	for line := range strings.Lines(string(arriving)) {
		ids[gjson.Get(line, "id").Str] = true
	}
	for line := range strings.Lines(string(own)) {
		if id := gjson.Get(line, "id").Str; id == "" || !ids[id] {
			joined = append(joined, strings.TrimSuffix(line, "\n")+"\n"...)
		}
	}
	return append(joined, arriving...)
}

// placeTrees makes the worktrees, with no setup, and gives each tree its branch and files.
func (u *unpacking) placeTrees(ctx context.Context) error {
	if err := inTurn(u.checkout.HideRuntimeFiles, u.checkout.Sweep, func() error { return u.dropWorktrees(u.Trees) }); err != nil {
		return err
	}
	for i := range u.Trees {
		if err := u.placeTree(ctx, i); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacking) placeBranch(t Tree) error {
	repo := u.checkout.Repo
	commit, err := repo.Landing(t.position(), u.left(t))
	if err != nil || commit == "" || t.Branch == "" || u.Parallel != nil && u.Parallel.Merge == workspace.Discarded {
		return err
	}
	return repo.PointBranch(t.Branch, commit)
}

// dropWorktrees removes those of the run that it no longer has, and keeps their files on a ref.
func (u *unpacking) dropWorktrees(staying []Tree) error {
	trees, err := u.checkout.ItemWorktrees(u.Run)
	if tree, found := u.checkout.Repo.WorktreeOn(u.Trees[0].Copy); found && u.Parallel != nil {
		trees = append(trees, tree)
	}
	for _, tree := range trees {
		if err == nil && !slices.ContainsFunc(staying, func(t Tree) bool { return t.Copy == tree.Branch && !t.gone() }) {
			options := git.RemoveOptions{Force: true, Ref: u.Run.Refs() + "/" + replacedRef, KeepBranch: tree.Branch == u.Trees[0].Copy}
			_, err = workcopy.Remove(u.checkout.Repo, tree.Branch, options)
		}
	}
	return err
}

func (u *unpacking) placeTree(ctx context.Context, tree int) error {
	t := u.Trees[tree]
	if t.gone() {
		return u.placeBranch(t)
	}
	repo, err := u.existing(t)
	fresh := repo == nil
	if err == nil && fresh {
		repo, err = u.makeWorktree(ctx, t)
	}
	if err != nil {
		return err
	}
	u.repos[t.Copy] = repo
	if tree == 0 {
		u.places[token("top")] = repo.Top
	} else {
		u.places[itemToken(slices.Index(u.Items, path.Base(t.Copy)))] = repo.Top
	}
	a, papers, err := u.arrival(tree, repo)
	if err != nil {
		return err
	}
	for name := range a.Files {
		if fresh && !u.isMasked(name) {
			a.Spent[name] = repo.FingerprintAt(name) // It can only be a copy of the checkout's.
		} else if fresh {
			a.Yielding[name] = true
		}
	}
	yielded, err := repo.Arrive(a)
	if yielded = slices.DeleteFunc(yielded, u.isAsItLeft(t, repo)); len(yielded) > 0 {
		u.Notices = append(u.Notices, "your own "+phrase.Paths(yielded)+" stays, and differs from the run's")
	}
	if err == nil && t.Pedigree != nil {
		err = repo.Adopt(*t.Pedigree)
	}
	return cmp.Or(err, repo.KeepIgnored(papers))
}

func (u *unpacking) isMasked(name string) bool {
	return slices.Contains(u.Masked, name) && !u.story.changed[name]
}

func (u *unpacking) isAsItLeft(t Tree, repo *git.Repo) func(name string) bool {
	return func(name string) bool {
		return u.isMasked(name) || u.crossed.Trees[t.Copy].Files[name].Here == repo.FingerprintAt(name)
	}
}

// makeWorktree puts it in the usual place, since a parcel may not choose where ralph writes.
func (u *unpacking) makeWorktree(ctx context.Context, t Tree) (*git.Repo, error) {
	settings := hats.Worktree{Copy: u.story.Loop.Workflow().Worktree.Copy}
	maker, name := workcopy.Maker{From: u.checkout.Repo, Settings: settings, Later: true}, path.Base(t.Copy)
	if t.Copy != u.Trees[0].Copy {
		name = u.Run.ItemFolder(name)
	}
	if err := u.placeBranch(t); err != nil {
		return nil, err
	}
	if err := u.checkout.Repo.EnsureBranch(t.Copy, t.Head); err != nil {
		return nil, err
	}
	repo, err := maker.Open(ctx, name, t.Copy, t.Pedigree.Copy)
	if err != nil {
		return nil, fmt.Errorf("cannot make the worktree of %s: %w", t.Copy, err)
	}
	return repo, nil
}
