package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
)

// A folder claim marks a folder as ralph's to wipe: a worktree that is being
// made or removed, or a scratch one. The mark is a file that its maker keeps
// locked, so one that is not locked is what a crash left.
type folderClaim struct {
	repo *Repo
	path string
	mark *flock.Flock
}

const claimNotes = "making-"

func (r *Repo) noteOn(kind, path string) note[string] {
	return noteIn[string](r.CommonDir, kind+r.objects.id("blob", []byte(path)))
}

func (r *Repo) claimed(path string) bool { return r.noteOn(claimNotes, path).exists() }

// claimFolder waits for any other holder of the claim.
func (r *Repo) claimFolder(path string) (*folderClaim, error) {
	for {
		mark := flock.New(string(r.noteOn(claimNotes, path)))
		if err := mark.Lock(); err != nil {
			return nil, fmt.Errorf("locking %s: %w", mark.Path(), err)
		}
		if stillThere(mark) {
			return &folderClaim{r, path, mark}, files.WriteJSON(mark.Path(), path)
		}
		mark.Close()
	}
}

// stillThere reports that the last holder did not delete the file that is now locked.
func stillThere(mark *flock.Flock) bool {
	held, heldErr := mark.Stat()
	named, err := os.Stat(mark.Path())
	return heldErr == nil && err == nil && os.SameFile(held, named)
}

// claimEmpty claims a folder for a new worktree, and clears away an earlier try at it.
func (r *Repo) claimEmpty(path string) (*folderClaim, error) {
	if entries, _ := os.ReadDir(path); len(entries) > 0 && !r.claimed(path) {
		return nil, fmt.Errorf("cannot make a worktree at %s: the folder is not empty", path)
	}
	c, err := r.claimFolder(path)
	if err != nil {
		return nil, err
	}
	if err := c.wipe(); err != nil {
		c.mark.Close()
		return nil, err
	}
	return c, nil
}

// keep ends the claim, and leaves the folder.
func (c *folderClaim) keep() {
	os.Remove(c.mark.Path())
	c.mark.Close()
}

// discard wipes the folder. If that fails, the mark stays for Sweep.
func (c *folderClaim) discard() error {
	if err := c.wipe(); err != nil {
		c.mark.Close()
		return err
	}
	c.keep()
	return nil
}

// discardFolder wipes a folder that is marked as ralph's, and no other.
func (r *Repo) discardFolder(path string) error {
	if !r.claimed(path) {
		return nil
	}
	c, err := r.claimFolder(path)
	if err != nil {
		return err
	}
	return c.discard()
}

// wipe does not ask git, which cannot remove what it left half made.
func (c *folderClaim) wipe() error {
	r := c.repo
	list, err := r.Worktrees()
	if err != nil {
		return err
	}
	list = lists.Filter(list, func(w Worktree) bool { return w.Path == c.path })
	for _, w := range lists.Filter(list, func(w Worktree) bool { return w.origin.Leaving && !w.origin.KeepBranch }) {
		if err := r.deleteBranch(w.Branch); err != nil {
			return err
		}
	}
	if !r.anothers(c.path) {
		if err := files.RemoveTree(c.path); err != nil {
			return err
		}
	}
	return locked(r.CommonDir, "worktrees", func() (err error) {
		for _, w := range list {
			err = errors.Join(err, r.forget(w))
		}
		r.removeHolder(filepath.Dir(c.path))
		return err
	})
}

// forget takes git's records of a worktree out in one step, and then deletes them.
func (r *Repo) forget(w Worktree) error {
	if err := os.RemoveAll(r.trash()); err != nil {
		return err
	}
	if err := os.Rename(w.GitDir, r.trash()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(r.trash())
}

func (r *Repo) trash() string { return filepath.Join(r.CommonDir, "ralph-trash") }

const holderNotes = "holder-"

// makeFolder makes a worktree's folder no easier to read than the checkout's.
func (r *Repo) makeFolder(path string) error {
	top, err := os.Stat(r.Top)
	if err != nil {
		return err
	}
	if holder := filepath.Dir(path); !files.Exists(holder) {
		if err := errors.Join(r.noteOn(holderNotes, holder).write(holder), os.MkdirAll(holder, top.Mode().Perm())); err != nil {
			return err
		}
	}
	return os.MkdirAll(path, top.Mode().Perm())
}

// removeHolder removes an empty folder of worktrees, unless it is the user's own.
func (r *Repo) removeHolder(dir string) {
	if made := r.noteOn(holderNotes, dir); made.exists() || strings.HasPrefix(dir, r.Top+"/") {
		if os.Remove(dir); !files.Exists(dir) {
			made.remove()
		}
	}
}

// Sweep clears away the worktrees that a killed ralph was making or removing,
// and its scratch ones. It leaves those that a live ralph is at work on.
func (r *Repo) Sweep() (err error) {
	marks, _ := fs.Glob(os.DirFS(r.CommonDir), filepath.Base(string(noteIn[string]("", claimNotes+"*"))))
	for _, name := range marks {
		err = errors.Join(err, r.sweep(filepath.Join(r.CommonDir, name)))
	}
	list, listErr := r.Worktrees()
	for _, w := range list {
		if w.origin.Leaving && !r.claimed(w.Path) {
			_, removeErr := r.RemoveWorktree(w.Path, RemoveOptions{})
			err = errors.Join(err, removeErr)
		}
	}
	if files.Exists(r.trash()) {
		err = errors.Join(err, locked(r.CommonDir, "worktrees", func() error { return os.RemoveAll(r.trash()) }))
	}
	return errors.Join(err, listErr)
}

func (r *Repo) sweep(file string) error {
	c := &folderClaim{repo: r, mark: flock.New(file, flock.SetFlag(os.O_RDONLY))}
	if free, _ := c.mark.TryLock(); !free || !stillThere(c.mark) {
		return c.mark.Close()
	}
	if c.path, _, _ = note[string](file).read(); c.path == "" {
		c.keep()
		return nil
	}
	return c.discard()
}
