package git

import (
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
	modeTree       = "40000"
)

// An entry is what a tree holds at a path. The zero entry is nothing.
type entry struct{ mode, id string }

func (e entry) exists() bool { return e.mode != "" }

// A tree is a git tree being edited. Only the folders that changed are written again.
type tree struct {
	id    string
	files map[string]entry
	// Folders are keyed "name/", which is how git sorts them among files.
	folders map[string]*tree
}

func newTree() *tree { return &tree{files: map[string]entry{}, folders: map[string]*tree{}} }

// set puts an entry at a path; the zero entry removes what is there.
func (t *tree) set(path string, e entry) {
	t.id = ""
	slash := strings.IndexByte(path, '/')
	if slash < 0 {
		t.files[path] = e
		if !e.exists() {
			delete(t.files, path)
		}
		return
	}
	name := path[:slash+1]
	if t.folders[name] == nil {
		t.folders[name] = newTree()
	}
	folder := t.folders[name]
	folder.set(path[slash+1:], e)
	if len(folder.files)+len(folder.folders) == 0 {
		delete(t.folders, name)
	}
}

func (t *tree) write(objects objectStore) (id string, err error) {
	if t.id != "" {
		return t.id, nil
	}
	var data []byte
	for _, name := range sortedSet(slices.Collect(maps.Keys(t.files)), slices.Collect(maps.Keys(t.folders))) {
		e := t.files[name]
		if folder := t.folders[name]; folder != nil {
			e.mode = modeTree
			if e.id, err = folder.write(objects); err != nil {
				return "", err
			}
		}
		data = append(data, e.mode+" "+strings.TrimSuffix(name, "/")+"\x00"...)
		if data, err = hex.AppendDecode(data, []byte(e.id)); err != nil {
			return "", err
		}
	}
	t.id, err = objects.put("tree", data)
	return t.id, err
}

// orEmpty stands the empty tree in for the commit that a new repository lacks.
func (r *Repo) orEmpty(treeish string) string {
	if treeish == "" {
		return r.objects.id("tree", nil)
	}
	return treeish
}

// entries returns the files of a commit or tree, by path.
func (r *Repo) entries(treeish string) (map[string]entry, error) {
	records, err := r.git("ls-tree", "-r", "-z", r.orEmpty(treeish)).records()
	entries := make(map[string]entry, len(records))
	for _, record := range records {
		fields, path := columns(record)
		entries[path] = entry{fields[0], fields[2]}
	}
	return entries, err
}

// A change is one path that differs between two trees.
type change struct {
	path     string
	from, to entry
}

func isAddition(c change) bool     { return !c.from.exists() }
func movesSubmodule(c change) bool { return c.from.mode == modeSubmodule && c.to.mode == modeSubmodule }

func (r *Repo) changes(from, to string) ([]change, error) {
	if from == to {
		return nil, nil
	}
	records, err := r.git("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", r.orEmpty(from), r.orEmpty(to), "--").records()
	if err != nil {
		return nil, err
	}
	var changes []change
	for pair := range slices.Chunk(records, 2) {
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		changes = append(changes, change{pair[1], rawEntry(fields[0], fields[2]), rawEntry(fields[1], fields[3])})
	}
	return changes, nil
}

func rawEntry(mode, id string) entry {
	if mode == "000000" {
		return entry{}
	}
	return entry{mode, id}
}

func pathsOf(changes []change) (paths []string) {
	for _, c := range changes {
		paths = append(paths, c.path)
	}
	return paths
}

func picked(changes []change, pick func(path string) bool) []change {
	return lists.Filter(changes, func(c change) bool { return pick(c.path) })
}

func everything(string) bool { return true }

// ChangedPaths lists the paths that differ between two snapshots, commits or
// trees. The empty string is the empty tree.
func (r *Repo) ChangedPaths(from, to string) ([]string, error) {
	changes, err := r.changes(from, to)
	return pathsOf(changes), err
}

// writeTree stores a tree of these entries.
func (r *Repo) writeTree(entries map[string]entry) (string, error) {
	t := newTree()
	for path, e := range entries {
		t.set(path, e)
	}
	return t.write(r.objects)
}

// edited returns the tree of a commit or tree in which each path has the entry
// that it changes to. Of a file and a folder with one name, the folder stays.
func (r *Repo) edited(treeish string, changes []change) (string, error) {
	if len(changes) == 0 {
		return treeish, nil
	}
	entries, err := r.entries(treeish)
	if err != nil {
		return "", err
	}
	for _, c := range changes {
		if entries[c.path] = c.to; !c.to.exists() {
			delete(entries, c.path)
		}
	}
	for path := range entries {
		for dir := parent(path); dir != ""; dir = parent(dir) {
			delete(entries, dir)
		}
	}
	return r.writeTree(entries)
}

const bareSubject = "ralph"

// commitOf stores a private commit of these entries.
func (r *Repo) commitOf(entries map[string]entry, parents ...string) (string, error) {
	tree, err := r.writeTree(entries)
	if err != nil {
		return "", err
	}
	return r.objects.putCommit(tree, bareSubject, parents...)
}
