package git

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/ralph/ralph/internal/sys/statcache"
)

// largestFile is the most that a snapshot stores of one file.
const largestFile = 64 << 20

// placeholder begins the text that stands for a file too large or unreadable.
// It changes when the file does, but nothing can be restored from it.
const placeholder = "ralph did not store this file: it was too large or unreadable.\n"

func isPlaceholder(data []byte) bool { return bytes.HasPrefix(data, []byte(placeholder)) }

// A scanner keeps a tree equal to the files on disk, byte for byte.
type scanner struct {
	repo  *Repo
	tree  *tree
	files map[string]*scanned
	round int
	// shared serves the first scan alone. After it, files knows more.
	shared *statcache.Cache
	// index is the stamp of the user's index when these two were read from it.
	index   statcache.Stamp
	tracked map[string]entry
	forced  []string

	// earlierVault is that of the snapshot that the scanner began from, if any.
	earlierVault string
	vault        *vault
	salt         func() string
	// large lists the large files that the last scan read.
	large   []string
	largeMu sync.Mutex
}

type scanned struct {
	path  string
	stamp statcache.Stamp
	// entry is what the tree holds, and found is what the disk does.
	entry, found entry
	round        int
	// private says that git ignores it, or did when it was met.
	private bool
}

func (r *Repo) newScanner(previous Snapshot, v *vault) (*scanner, error) {
	s := &scanner{
		repo: r, tree: newTree(), files: map[string]*scanned{}, shared: statcache.Open(filepath.Join(r.GitDir, "ralph-stat-cache")),
		earlierVault: previous.vault, vault: v, salt: sync.OnceValue(r.salt),
	}
	if previous.Tree == "" {
		return s, nil
	}
	entries, err := r.entries(previous.Tree)
	for path, e := range entries {
		s.files[path] = &scanned{path: path, entry: e, found: e}
		s.tree.set(path, e)
	}
	return s, err
}

// readIndex learns which blobs git has already, and which ignored files it tracks.
func (s *scanner) readIndex(rulesChanged bool) (err error) {
	now, _ := statcache.Stat(s.repo.indexFile())
	if now == s.index && !rulesChanged {
		return nil
	}
	if s.tracked, err = s.repo.staged(); err != nil {
		return err
	}
	if s.forced, err = s.repo.git("ls-files", "-z", "--cached", "--ignored", "--exclude-standard").records(); err == nil {
		s.index = now
	}
	return err
}

func (s *scanner) isNew(path string) bool { return s.files[path] == nil && !s.tracked[path].exists() }

// scan brings the tree up to date, and returns how it changed.
func (s *scanner) scan(found *listing) ([]change, error) {
	s.large = nil
	examined := s.candidates(found)
	if err := s.examineAll(examined); err != nil {
		return nil, err
	}
	s.shared.Close()
	var changes []change
	unreadable := newPathSet(found.unreadable)
	for _, file := range append(examined, s.missingFrom(examined)...) {
		if file.round != s.round && !unreadable.covers(file.path) {
			file.found = entry{}
		}
		if file.found != file.entry {
			changes = append(changes, change{file.path, file.entry, file.found})
			file.entry = file.found
			s.tree.set(file.path, file.entry)
		}
		if !file.entry.exists() {
			delete(s.files, file.path)
		}
	}
	return changes, nil
}

// missingFrom returns the files that this round's list lacks. After most turns there is none to search for.
func (s *scanner) missingFrom(list []*scanned) (missing []*scanned) {
	if len(list) == len(s.files) {
		return nil
	}
	for _, file := range s.files {
		if file.round != s.round {
			missing = append(missing, file)
		}
	}
	return missing
}

// candidates returns the files listed, and the ignored ones that are tracked
// or were in the tree before: ignoring a file does not delete it.
func (s *scanner) candidates(found *listing) []*scanned {
	s.round++
	list := make([]*scanned, 0, len(found.files))
	add := func(path string) {
		file := s.files[path]
		if file == nil {
			file = &scanned{path: path}
			s.files[path] = file
		}
		if file.round != s.round {
			file.round = s.round
			list = append(list, file)
		}
	}
	for _, path := range found.files {
		add(path)
	}
	for _, path := range found.private {
		s.files[path].private = true
	}
	ignored := newPathSet(found.ignored)
	unlisted := slices.Clone(s.forced)
	for _, file := range s.missingFrom(list) {
		unlisted = append(unlisted, file.path)
	}
	for _, path := range unlisted {
		if ignored.covers(path) && s.repo.reachable(path) {
			add(path)
			s.files[path].private = true
		}
	}
	return list
}

func (s *scanner) examineAll(files []*scanned) error {
	const filesPerWorker, mostWorkers = 500, 8
	errs := make([]error, min(runtime.GOMAXPROCS(0), mostWorkers, 1+len(files)/filesPerWorker))
	folder, err := os.Open(s.repo.Top)
	if err != nil {
		return err
	}
	defer folder.Close()
	top, began := int(folder.Fd()), time.Now()
	var workers sync.WaitGroup
	for w := range errs {
		workers.Go(func() {
			for _, file := range files[w*len(files)/len(errs) : (w+1)*len(files)/len(errs)] {
				if errs[w] = s.examine(top, file, began); errs[w] != nil {
					return
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs...)
}

func (s *scanner) examine(top int, file *scanned, began time.Time) error {
	now, err := statcache.StatAt(top, file.path)
	if errors.Is(err, fs.ErrPermission) || err == nil && now == file.stamp {
		return nil
	}
	file.stamp = now.Trusted(began)
	if now.Size > LargeFile && (now.Size > largestFile || !s.tracked[file.path].exists()) {
		s.largeMu.Lock()
		s.large = append(s.large, file.path)
		s.largeMu.Unlock()
	}
	if known, ok := s.shared.Get(file.path, now); ok {
		if done, err := s.enter(file, entry{known.Mode, known.ID}, now.Size, nil); done || err != nil {
			return err
		}
	}
	mode, data := readFile(s.repo.abs(file.path), now)
	if file.found = (entry{}); mode == "" {
		return nil
	}
	if isPlaceholder(data) {
		file.found.mode = mode
		file.found.id, err = s.repo.objects.put("blob", data)
		return err
	}
	content := entry{mode, s.repo.objects.id("blob", data)}
	s.shared.Put(file.path, file.stamp, statcache.Blob{Mode: mode, ID: content.id})
	_, err = s.enter(file, content, now.Size, data)
	return err
}

// enter gives a file its entry, and stores what that needs. With nil for data
// it may not be done: the file must be read.
func (s *scanner) enter(file *scanned, content entry, size int64, data []byte) (done bool, err error) {
	objects := s.repo.objects
	file.found = content
	if name := s.standInFor(file, content.id, size); name != "" {
		if file.found.id, err = objects.put("blob", standIn(name)); err != nil || !s.vault.wants(file.found.id, size) {
			return true, err
		}
		if data == nil {
			return false, nil
		}
		return true, s.vault.keep(file.found.id, data)
	}
	if content.id == file.entry.id || content.id == s.tracked[file.path].id || objects.touch(content.id) {
		return true, nil
	}
	if data == nil {
		return false, nil
	}
	_, err = objects.put("blob", data)
	return true, err
}
