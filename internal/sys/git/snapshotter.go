package git

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/lists"
)

// SnapshotOptions says where a chain of snapshots begins and is kept.
type SnapshotOptions struct {
	// Ref, under refs/ralph/, follows the newest snapshot. What it held
	// before stays in its history.
	Ref string
	// Previous is the commit of the snapshot to go on from, if any.
	Previous string
	// Protect holds globs whose files are watched even when git ignores them.
	Protect []string
	// Vault is a folder for copies of the files that stay out of git. Without
	// one, changes to those are seen but cannot be undone.
	Vault string
}

// A Snapshotter takes snapshots of one working tree. It uses no index and
// needs no state but that in memory, so a crash leaves nothing to repair. It is safe
// for concurrent use.
type Snapshotter struct {
	mu      sync.Mutex
	repo    *Repo
	ref     string
	protect glob.Set
	walker  *walker
	scanner *scanner
	vault   *vault
	last    Snapshot
	// tip is the commit on the ref.
	tip         string
	headFile    statcache.Stamp
	heads, refs batch
}

// NewSnapshotter returns a Snapshotter, which the caller must close.
func (r *Repo) NewSnapshotter(options SnapshotOptions) (s *Snapshotter, err error) {
	s = &Snapshotter{
		repo: r, ref: options.Ref,
		heads: batch{call: r.git("cat-file", "--batch-check=%(objectname)")},
		refs:  batch{call: r.git("update-ref", "--stdin")},
	}
	if options.Vault != "" {
		s.vault = &vault{dir: options.Vault}
	}
	if s.protect, err = r.Globs(options.Protect); err != nil {
		return nil, err
	}
	if s.walker, err = r.newWalker(s.protect); err != nil {
		return nil, err
	}
	if options.Previous != "" {
		if s.last, err = r.LoadSnapshot(options.Previous); err != nil {
			return nil, err
		}
	}
	if s.ref != "" {
		if err := r.readyRef(s.ref); err != nil {
			return nil, err
		}
		s.tip, err = r.Resolve(s.ref)
	}
	return s, err
}

// Close ends the Snapshotter's git processes.
func (s *Snapshotter) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heads.stop()
	s.refs.stop()
}

// Take records the tree as it is now. If nothing at all has changed, the
// commit is that of the snapshot before.
func (s *Snapshotter) Take() (Snapshot, error) { return s.advance(false) }

// TakeTheirs is Take for a tree whose changes are the user's. It keeps a copy of large files too.
func (s *Snapshotter) TakeTheirs() (Snapshot, error) { return s.advance(true) }

func (s *Snapshotter) advance(theirs bool) (Snapshot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.vault != nil {
		s.vault.takesLarge = theirs
	}
	next, err := s.take()
	if err != nil {
		s.forget()
		return Snapshot{}, fmt.Errorf("taking a snapshot of %s: %w", s.repo.Top, err)
	}
	s.last = next
	return next, nil
}

// forget is for a scanner that is ahead of the last snapshot, and would miss those changes.
func (s *Snapshotter) forget() {
	s.scanner, s.walker.rules, s.walker.folders, s.headFile = nil, nil, nil, statcache.Stamp{}
}

func (s *Snapshotter) take() (next Snapshot, err error) {
	if s.scanner == nil {
		if s.scanner, err = s.repo.newScanner(s.last, s.vault); err != nil {
			return next, err
		}
	}
	if next.vault = s.last.vault; s.vault != nil {
		next.vault, _ = filepath.Rel(s.repo.CommonDir, s.vault.dir)
	}
	if err := s.readHead(&next); err != nil {
		return next, err
	}
	if err := s.readTree(&next); err != nil {
		return next, err
	}
	err = s.store(&next)
	return next, err
}

// store gives a snapshot its commit, and moves the ref there.
func (s *Snapshotter) store(next *Snapshot) (err error) {
	if next.Commit, err = s.commit(*next); err != nil || s.ref == "" || next.Commit == s.tip {
		return err
	}
	if err := s.moveRef(next.Commit); err != nil {
		return err
	}
	s.tip = next.Commit
	return nil
}

func (s *Snapshotter) moveRef(commit string) error {
	if !answersEachTransaction() {
		return s.repo.setRef(s.ref, commit)
	}
	_, err := s.refs.askLines(fmt.Sprintf("start\nupdate %s %s\ncommit\n", s.ref, commit), 2)
	return err
}

// answersEachTransaction reports that `update-ref --stdin` flushes its answers,
// as it does from 2.33.1. An older one would be waited on for ever.
var answersEachTransaction = sync.OnceValue(func() bool {
	text, _ := gitIn("", "version").line()
	version := make([]int, 3)
	_, _ = fmt.Sscanf(text, "git version %d.%d.%d", &version[0], &version[1], &version[2])
	return slices.Compare(version, []int{2, 33, 1}) >= 0
})

func (s *Snapshotter) readHead(next *Snapshot) (err error) {
	if next.Head, err = s.heads.askLines("HEAD\n", 1); err != nil {
		return err
	}
	if strings.HasSuffix(next.Head, " missing") {
		next.Head = ""
	}
	next.Branch = s.last.Branch
	if now, _ := statcache.Stat(filepath.Join(s.repo.GitDir, "HEAD")); now != s.headFile || next.Head != s.last.Head {
		s.headFile = now
		next.Branch, err = s.repo.Branch()
	}
	return err
}

func (s *Snapshotter) readTree(next *Snapshot) error {
	oldRules := s.walker.rules
	found, err := s.walker.list()
	if err != nil {
		return err
	}
	next.rules = s.last.rules
	rulesChanged := !maps.Equal(oldRules, found.rules)
	if rulesChanged {
		if next.rules, err = found.rules.write(s.repo.objects); err != nil {
			return err
		}
	}
	if err := s.scanner.readIndex(rulesChanged); err != nil {
		return err
	}
	if next.rules != s.last.rules {
		// An agent that overwrites .gitignore must not bring the user's secrets into git.
		uncovered, err := s.repo.ignoredUnder(s.last.rules, lists.Filter(found.files, s.scanner.isNew))
		if err != nil {
			return err
		}
		found.private = slices.AppendSeq(found.private, maps.Keys(uncovered))
	}
	changes, err := s.scanner.scan(found)
	if err != nil {
		return err
	}
	next.Large = sortedSet(s.scanner.large)
	if next.Tree, err = s.scanner.tree.write(s.repo.objects); err != nil || s.last.Commit == "" {
		return err
	}
	if next.rules == s.last.rules {
		next.Changed = sortedSet(pathsOf(changes))
		return nil
	}
	return s.judgeByOldRules(next, changes, found.ignored)
}

// judgeByOldRules keeps an edit of the ignore rules from hiding a new file,
// and from passing off a file that was there all along as new.
func (s *Snapshotter) judgeByOldRules(next *Snapshot, changes []change, ignored []string) error {
	added := lists.Filter(pathsOf(lists.Filter(changes, isAddition)), func(path string) bool {
		return !s.protect.Match(path) && !s.scanner.tracked[path].exists()
	})
	// Another run may have made, and excluded, a worktree here in the meantime.
	worktrees, err := s.repo.innerWorktrees()
	if err != nil {
		return err
	}
	stored, others := withParents(maps.Keys(s.scanner.files)), withParents(maps.Keys(worktrees))
	ignored = lists.Filter(ignored, func(path string) bool { return !stored[path] && !others[path] && !s.repo.inCache(path) })
	wasIgnored, err := s.repo.ignoredUnder(s.last.rules, slices.Concat(added, ignored))
	isNew := func(path string) bool { return !wasIgnored[path] }
	next.Hidden = sortedSet(lists.Filter(ignored, isNew))
	next.Changed = sortedSet(lists.Filter(pathsOf(changes), isNew), next.Hidden)
	return err
}

// inCache recognises the folders that test runners and linters make, each with
// a .gitignore of its own. Running the tests is not writing to the project.
func (r *Repo) inCache(path string) bool {
	return parent(path) != "" && files.Exists(filepath.Join(r.abs(parent(path)), "CACHEDIR.TAG"))
}

// commit has HEAD and the rules as further parents, which keeps them from `git gc`.
func (s *Snapshotter) commit(next Snapshot) (string, error) {
	if next.Tree == s.last.Tree && next.message() == s.last.message() && (s.ref == "" || s.tip == s.last.Commit) {
		return s.last.Commit, nil
	}
	parents := []string{s.last.Commit, s.tip}
	if next.Head != s.last.Head {
		parents = append(parents, next.Head)
	}
	if next.rules != s.last.rules || s.last.Commit == "" {
		rules, err := s.repo.objects.putCommit(next.rules, rulesSubject)
		if err != nil {
			return "", err
		}
		parents = append(parents, rules)
	}
	return s.repo.objects.putCommit(next.Tree, next.message(), parents...)
}
