package git

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ralph/ralph/internal/sys/files"
)

// Two kinds of file stay out of git's objects: one that git ignores, which may
// be a secret, and a large one that git does not track. A snapshot holds a
// stand-in, which changes when the file does. Its id names the file's copy.
const (
	// LargeFile is the size above which an untracked file is large.
	LargeFile = 8 << 20
	// LargeCopies is the room that a vault gives to large files.
	LargeCopies = 256 << 20

	standInPrefix = "ralph keeps this file out of git: it is ignored, or large and untracked.\n"
)

func standIn(name string) []byte { return []byte(standInPrefix + name + "\n") }

func standInName(data []byte) (name string, is bool) {
	rest, is := bytes.CutPrefix(data, []byte(standInPrefix))
	if !is {
		return "", false
	}
	return strings.TrimSpace(string(rest)), true
}

// standInFor returns the name that stands for a file's content, or "" if git may
// have it. The same content keeps the form that it has, or it would seem changed.
func (s *scanner) standInFor(file *scanned, id string, size int64) string {
	has := func(name string) bool { return file.entry.id == s.repo.objects.id("blob", standIn(name)) }
	tracked := s.tracked[file.path].exists()
	switch {
	case id == file.entry.id:
		return ""
	case size > LargeFile && has(id):
		return id
	case !tracked && (file.private || s.wasPrivate(file.entry)) || file.entry.exists() && has(s.secretName(id)):
		return s.secretName(id)
	case size > LargeFile && !tracked:
		return id
	}
	return ""
}

// secretName salts a blob's id, by which a short secret could be guessed.
func (s *scanner) secretName(id string) string {
	return s.repo.objects.id("secret", []byte(s.salt()+id))
}

// wasPrivate reports that an entry stands for an ignored file, which no other
// small one with a copy does. It stays out of git though its rule has gone.
func (s *scanner) wasPrivate(e entry) bool {
	if !e.exists() || s.earlierVault == "" {
		return false
	}
	info, err := os.Stat(filepath.Join(s.repo.CommonDir, s.earlierVault, e.id))
	return err == nil && info.Size() <= LargeFile
}

// salt is made once for a repository. Where it cannot be stored, as in an
// agent's sandbox, ignored files only seem to have changed.
func (r *Repo) salt() string {
	kept, salt := noteIn[string](r.CommonDir, "salt"), rand.Text()
	if old, found, _ := kept.read(); found {
		return old
	}
	_ = locked(r.CommonDir, "salt", func() error {
		if old, found, _ := kept.read(); found {
			salt = old
			return nil
		}
		return kept.write(salt)
	})
	return salt
}

// A vault is a folder of the copies that stand-ins name. A nil one keeps nothing.
type vault struct {
	mu  sync.Mutex
	dir string
	// takesLarge is set while the files are the user's. An agent may rewrite a
	// database in every turn.
	takesLarge bool
}

func (v *vault) wants(name string, size int64) bool {
	return v != nil && (size <= LargeFile || v.takesLarge) && !files.Exists(filepath.Join(v.dir, name))
}

func (v *vault) keep(name string, data []byte) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(data) > LargeFile && v.largeBytes()+int64(len(data)) > LargeCopies {
		return nil
	}
	if err := os.MkdirAll(v.dir, 0o700); err != nil {
		return err
	}
	return files.Replace(filepath.Join(v.dir, name), data, 0o600)
}

func (v *vault) largeBytes() (total int64) {
	copies, _ := os.ReadDir(v.dir)
	for _, c := range copies {
		if info, err := c.Info(); err == nil && info.Size() > LargeFile {
			total += info.Size()
		}
	}
	return total
}

// snapshotFile returns a file of a snapshot, unless no copy of it was kept.
func (r *Repo) snapshotFile(objects *ObjectReader, of Snapshot, e entry) (data []byte, kept bool, err error) {
	if data, err = objects.Read(e.id); err != nil || isPlaceholder(data) {
		return nil, false, err
	}
	name, is := standInName(data)
	if !is {
		return data, true, nil
	}
	if data, err := os.ReadFile(filepath.Join(r.CommonDir, of.vault, e.id)); err == nil && of.vault != "" {
		return data, true, nil
	}
	// A large file is named by its blob, which git has if it was committed since.
	blob, err := r.blob(name)
	return []byte(blob), err == nil, nil
}

// standIns lists those of a commit or tree, each as a change to the blob that it names.
func (r *Repo) standIns(treeish string) (changes []change, _ error) {
	records, err := r.git("ls-tree", "-r", "-l", "-z", r.orEmpty(treeish)).records()
	objects := r.NewObjectReader()
	defer objects.Close()
	size := strconv.Itoa(len(standIn(r.orEmpty(""))))
	for _, record := range records {
		if fields, path := columns(record); fields[3] == size {
			text, err := objects.Read(fields[2])
			if err != nil {
				return nil, err
			}
			if name, is := standInName(text); is {
				changes = append(changes, change{path, entry{fields[0], fields[2]}, entry{fields[0], name}})
			}
		}
	}
	return changes, err
}

// checkOutSnapshot puts a tree in a scratch worktree, without stand-ins. Large files come as
// they are here, and are returned. Ignored ones are left to whoever furnishes it.
func (r *Repo) checkOutSnapshot(scratch *Repo, treeish string) (large []string, _ error) {
	changes, err := r.standIns(treeish)
	if err != nil {
		return nil, err
	}
	for i := range changes {
		changes[i].to = entry{}
	}
	tree, err := r.edited(r.orEmpty(treeish), changes)
	if err != nil {
		return nil, err
	}
	if err := scratch.git("read-tree", "--reset", "-u", "--no-recurse-submodules", tree).run(); err != nil {
		return nil, err
	}
	for _, c := range changes {
		if info, absent := os.Lstat(r.abs(c.path)); absent == nil && info.Size() > LargeFile {
			to := scratch.abs(c.path)
			err = errors.Join(err, os.RemoveAll(to), os.MkdirAll(filepath.Dir(to), 0o777), files.Clone(r.abs(c.path), to, info.Mode()))
			large = append(large, c.path)
		}
	}
	return large, err
}

// restorable returns a snapshot's tree with no stand-in, which `git restore`
// would write over the real file. Each gives way to its content if git has that,
// or if it is a large file that is needed. The rest are left out.
func (r *Repo) restorable(s Snapshot, needed ...string) (string, error) {
	changes, err := r.standIns(s.Tree)
	if err != nil {
		return "", err
	}
	for i, c := range changes {
		if slices.Contains(needed, c.path) {
			r.storeLarge(s, c)
		}
		if r.git("cat-file", "-e", c.to.id).run() != nil {
			changes[i].to = entry{}
		}
	}
	return r.edited(s.Tree, changes)
}

// storeLarge gives git a copy from the vault, unless its name is a secret's.
func (r *Repo) storeLarge(s Snapshot, c change) {
	if data, err := os.ReadFile(filepath.Join(r.CommonDir, s.vault, c.from.id)); err == nil && r.objects.id("blob", data) == c.to.id {
		_, _ = r.objects.put("blob", data) // If that fails, the file is left out.
	}
}

// withLargeFiles puts the content of a snapshot's large uncommitted files in its
// tree, for a caller that is about to delete them.
func (r *Repo) withLargeFiles(now Snapshot, pick func(string) bool) (Snapshot, error) {
	if len(now.Large) == 0 {
		return now, nil
	}
	large := newPathSet(now.Large)
	changes, err := r.uncommittedChanges(now.Head, func(path string) bool { return large[path] && pick(path) })
	if err == nil {
		now.Tree, err = r.edited(now.Tree, changes)
	}
	return now, err
}
