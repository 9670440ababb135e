package git

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
)

// Submodules lists the paths of those that are checked out.
func (r *Repo) Submodules() ([]string, error) {
	links, err := r.gitlinks()
	return lists.Filter(slices.Sorted(maps.Keys(links)), r.hasRepository), err
}

// gitlinks returns the commit that the index names for each submodule.
func (r *Repo) gitlinks() (map[string]string, error) {
	if !files.Exists(r.abs(".gitmodules")) {
		return nil, nil
	}
	entries, err := r.staged()
	links := map[string]string{}
	for path, e := range entries {
		if e.mode == modeSubmodule {
			links[path] = e.id
		}
	}
	return links, err
}

func (r *Repo) hasRepository(path string) bool { return files.Exists(r.abs(path + "/.git")) }

// UncommittedFiles is Uncommitted with the files of a dirty submodule in its place.
// The submodule itself is listed only if it is at another commit.
func (r *Repo) UncommittedFiles() ([]string, error) {
	paths, err := r.Uncommitted()
	nested := lists.Filter(paths, r.hasRepository)
	if err != nil || len(nested) == 0 {
		return paths, err
	}
	if paths, err = r.status("dirty"); err != nil {
		return nil, err
	}
	for _, dir := range nested {
		inner, err := Open(r.abs(dir))
		if err != nil {
			return nil, err
		}
		names, err := inner.UncommittedFiles()
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			paths = append(paths, dir+"/"+name)
		}
	}
	return sortedSet(paths), nil
}

// fillSubmodules clones into a new worktree each submodule that is checked out
// here. It never uses the network. A clone shares no settings or refs with the
// user's, which `git submodule update` in a linked worktree would rewrite.
func (r *Repo) fillSubmodules(tree *Repo) error {
	links, err := tree.gitlinks()
	for path, commit := range links {
		if !r.hasRepository(path) {
			continue
		}
		if err := cloneSubmodule(r.abs(path), tree.abs(path), commit); err != nil {
			return fmt.Errorf("filling the submodule %s (try `git submodule update --recursive`): %w", path, err)
		}
	}
	return err
}

func cloneSubmodule(from, to, commit string) error {
	source, err := Open(from)
	if err != nil {
		return err
	}
	if err := source.git("clone", "-q", "--no-checkout", "--origin=origin", "--", from, to).run(); err != nil {
		return err
	}
	clone, err := Open(to)
	if err != nil {
		return err
	}
	// A push must not land in the user's own checkout.
	origin := clone.git("remote", "remove", "origin")
	if url, _ := source.git("config", "remote.origin.url").optionalLine(); url != "" {
		origin = clone.git("config", "remote.origin.url", url)
	}
	// The clone of a shallow repository has only what its branches hold.
	if found, _ := clone.Resolve(commit); found == "" {
		err = clone.fetch("--update-shallow", from, commit)
	}
	if err := cmp.Or(err, origin.run(), clone.git("checkout", "-q", "--detach", "--no-recurse-submodules", commit).run()); err != nil {
		return err
	}
	return source.fillSubmodules(clone)
}

// fetch takes commits from a repository on this disk.
func (r *Repo) fetch(args ...string) error {
	settings := []string{"-c", "protocol.file.allow=always", "-c", "protocol.version=2"}
	return r.git(append(settings, fetchOnly(args...)...)...).run()
}

// keptCommits holds the commits that were made in a worktree's submodules.
const keptCommits = privateRefs + "submodule/"

// keepSubmoduleCommits saves what would go with a worktree's clones.
func (r *Repo) keepSubmoduleCommits(work worktreeWork) error {
	if work.tree == nil {
		return nil
	}
	return r.keepCommitsBelow(work.tree)
}

// keepCommitsBelow puts them in the same submodule here, or with none in this repository.
func (r *Repo) keepCommitsBelow(tree *Repo) error {
	links, err := tree.gitlinks()
	for path, commit := range links {
		if !tree.hasRepository(path) {
			continue
		}
		keeper, keeperErr := r, error(nil)
		if r.hasRepository(path) {
			keeper, keeperErr = Open(r.abs(path))
		}
		clone, err := Open(tree.abs(path))
		if err := cmp.Or(err, keeperErr); err != nil {
			return err
		}
		if err := cmp.Or(keeper.keepCommitsOf(clone, commit), keeper.keepCommitsBelow(clone)); err != nil {
			return fmt.Errorf("saving the commits of the submodule %s: %w", path, err)
		}
	}
	return err
}

func (r *Repo) keepCommitsOf(clone *Repo, recorded string) error {
	// An earlier commit of the branch may name one that has been amended since.
	visited, err := clone.git("rev-list", "--walk-reflogs", "HEAD").output()
	tips, tipsErr := clone.git("rev-parse", "HEAD", "--branches").output()
	if err := cmp.Or(err, tipsErr); err != nil {
		return err
	}
	for _, commit := range sortedSet(strings.Fields(visited+tips), []string{recorded}) {
		if known, _ := r.Resolve(commit); known == "" {
			err = cmp.Or(err, r.fetch(clone.Top, "+"+commit+":"+keptCommits+commit))
		}
	}
	return err
}

// refuseLostSubmodules refuses a merge after which the branch would name a
// commit that only the worktree has, in a submodule that the checkout lacks.
func (r *Repo) refuseLostSubmodules(w Worktree, work worktreeWork) error {
	if work.tree == nil {
		return nil
	}
	paths, err := work.tree.Submodules()
	for _, path := range paths {
		if r.hasRepository(path) {
			continue
		}
		unpushed := gitIn(work.tree.abs(path), "rev-list", "-1", "HEAD", "--not", "--remotes", "--tags")
		if commit, _ := unpushed.line(); commit != "" {
			return fmt.Errorf("the branch %s needs the commit %s of the submodule %s, which exists only in %s: push it from there",
				w.Branch, ShortHash(commit), path, w.Path)
		}
	}
	return err
}

// followSubmodules checks out the commits that changes give to submodules.
func (r *Repo) followSubmodules(changes []change) error {
	for _, c := range lists.Filter(changes, func(c change) bool { return movesSubmodule(c) && r.hasRepository(c.path) }) {
		sub, err := Open(r.abs(c.path))
		if err != nil {
			return err
		}
		inner, err := sub.changes(c.from.id, c.to.id)
		if err == nil {
			err = sub.git("checkout", "-q", "--detach", "--no-recurse-submodules", c.to.id).run()
		}
		if err == nil {
			err = sub.followSubmodules(inner)
		}
		if err != nil {
			return fmt.Errorf("moving the submodule %s: %w", c.path, err)
		}
	}
	return nil
}
