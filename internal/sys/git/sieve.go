package git

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Mesh decides about each file in which a private commit differs from the HEAD of its time.
type Mesh interface {
	// Passes reports that the difference may be shown. Otherwise HEAD's version takes its place.
	Passes(path string) bool
	// Caught is told of each version that did not pass. One that stays out of git has no data.
	Caught(path string, data, committed []byte)
	// Mask may alter one that did.
	Mask(path string, data, committed []byte) []byte
}

// A Sieve makes versions of ralph's private commits that hold only what a Mesh
// lets through. The commits of branches stay as they are. What it has sifted
// comes out the same when sifted again. The caller closes it.
type Sieve struct {
	repo    *Repo
	mesh    Mesh
	objects *ObjectReader
	// sifted maps commits and top trees to what they became.
	sifted map[string]string
	// heads holds the HEAD that each commit is measured against, and tops the tree of each HEAD.
	heads, tops map[string]string
	folders     map[folderPair]string
	blobs       map[change]entry
	// kept is a commit from which all that Mention has made can be reached.
	kept string
}

type folderPair struct{ path, id, committed string }

// NewSieve returns a Sieve.
func (r *Repo) NewSieve(mesh Mesh) *Sieve {
	return &Sieve{
		repo: r, mesh: mesh, objects: r.NewObjectReader(), sifted: map[string]string{}, heads: map[string]string{},
		tops: map[string]string{"": ""}, folders: map[folderPair]string{}, blobs: map[change]entry{},
	}
}

// Close ends its git process.
func (s *Sieve) Close() { s.objects.Close() }

// Spare names a commit of a branch, which may look like a private one where git knows no user.
func (s *Sieve) Spare(commit string) {
	if commit != "" {
		s.sifted[commit], s.heads[commit] = commit, commit
	}
}

// Known returns what an object has become, or else the object.
func (s *Sieve) Known(id string) string { return cmp.Or(s.sifted[id], id) }

// Kept returns a commit that keeps all that Mention has made, or "".
func (s *Sieve) Kept() string { return s.kept }

// Mention is Commit for an id that was found in a text. It may name a bare
// tree, which is measured against head, or nothing at all.
func (s *Sieve) Mention(id, head string) (string, error) {
	if s.sifted[id] != "" {
		return s.sifted[id], nil
	}
	kind, text, err := s.objects.lookUp(id)
	tree, parent := "", ""
	switch {
	case err != nil:
	case kind == "tree":
		tree, err = s.top(id, head)
	case kind == "commit" && parseCommit(text).private():
		if parent, err = s.Commit(id); err == nil {
			tree, err = s.repo.objects.put("tree", nil)
		}
	default:
		s.Spare(id)
		return id, nil
	}
	if err != nil {
		return "", err
	}
	const keeper = "author " + privateAuthor + " 0 +0000\ncommitter " + privateAuthor + " 0 +0000\n\nralph: what a run refers to\n"
	s.kept, err = s.repo.objects.putCommitAs(tree, keeper, []string{s.kept, parent})
	return s.sifted[id], err
}

// Commit sifts a commit and all the private ones in its history.
func (s *Sieve) Commit(id string) (string, error) {
	if s.sifted[id] != "" {
		return s.sifted[id], nil
	}
	text, err := s.objects.Read(id)
	if err != nil {
		return "", err
	}
	c := parseCommit(text)
	if !c.private() {
		s.Spare(id)
		return id, nil
	}
	snapshot, isSnapshot := c.snapshot()
	head := snapshot.Head
	s.Spare(head)
	if c.subject() == bareSubject && len(c.parents) > 0 {
		s.Spare(c.parents[0]) // It holds an index.
	}
	parents := slices.Clone(c.parents)
	for i := range parents {
		if parents[i], err = s.Commit(parents[i]); err != nil {
			return "", err
		}
	}
	if !isSnapshot && len(parents) > 0 {
		head = s.heads[c.parents[0]]
	}
	if s.heads[id] = head; c.subject() != rulesSubject {
		if c.tree, err = s.top(c.tree, head); err != nil {
			return "", err
		}
	}
	s.sifted[id], err = s.repo.objects.putCommitAs(c.tree, c.rest, parents)
	return s.sifted[id], err
}

func (s *Sieve) top(tree, head string) (string, error) {
	if _, known := s.tops[head]; !known {
		_, text, err := s.objects.lookUp(head)
		if err != nil {
			return "", err
		}
		s.tops[head] = parseCommit(text).tree
		s.sifted[s.tops[head]] = s.tops[head]
	}
	sifted, err := s.folder(folderPair{"", tree, s.tops[head]})
	if err == nil && sifted == "" {
		sifted, err = s.repo.objects.put("tree", nil)
	}
	s.sifted[tree] = cmp.Or(s.sifted[tree], sifted)
	return sifted, err
}

// folder returns "" for one in which nothing is left.
func (s *Sieve) folder(pair folderPair) (id string, err error) {
	if pair.id == pair.committed {
		return pair.id, nil
	} else if id, known := s.folders[pair]; known {
		return id, nil
	}
	now, nowErr := s.readFolder(pair.id)
	then, thenErr := s.readFolder(pair.committed)
	if err := cmp.Or(nowErr, thenErr); err != nil {
		return "", err
	}
	left := newTree()
	for _, name := range sortedSet(slices.Collect(maps.Keys(now)), slices.Collect(maps.Keys(then))) {
		e, err := s.entry(change{pair.path + name, then[name], now[name]})
		if err != nil {
			return "", err
		}
		if e.mode == modeTree {
			left.folders[name+"/"] = &tree{id: e.id}
		} else if e.exists() {
			left.files[name] = e
		}
	}
	if len(left.files)+len(left.folders) > 0 {
		id, err = left.write(s.repo.objects)
	}
	s.folders[pair] = id
	return id, err
}

// entry sifts a name, which may be a file on one side and a folder on the other.
func (s *Sieve) entry(c change) (entry, error) {
	if c.from == c.to {
		return c.to, nil
	}
	pair := folderPair{path: c.path + "/"}
	if c.from.mode == modeTree {
		pair.committed, c.from = c.from.id, entry{}
	}
	if c.to.mode == modeTree {
		pair.id, c.to = c.to.id, entry{}
	}
	if id, err := s.folder(pair); id != "" || err != nil {
		return entry{modeTree, id}, err
	}
	if c.from.mode == modeSubmodule && !c.to.exists() || c.from == c.to {
		return c.to, nil // A snapshot has a submodule's files, and no link to it.
	}
	if _, known := s.blobs[c]; !known {
		e, err := s.file(c)
		if err != nil {
			return e, err
		}
		s.blobs[c] = e
	}
	return s.blobs[c], nil
}

func (s *Sieve) file(c change) (e entry, err error) {
	data, dataErr := s.content(c.to)
	committed, committedErr := s.content(c.from)
	if err := cmp.Or(dataErr, committedErr); err != nil {
		return e, err
	}
	if _, standsIn := standInName(data); standsIn || isPlaceholder(data) {
		s.mesh.Caught(c.path, nil, committed)
		return c.from, nil
	}
	if !s.mesh.Passes(c.path) {
		s.mesh.Caught(c.path, data, committed)
		return c.from, nil
	}
	if masked := s.mesh.Mask(c.path, data, committed); !bytes.Equal(masked, data) {
		c.to.id, err = s.repo.objects.put("blob", masked)
	}
	return c.to, err
}

func (s *Sieve) content(e entry) ([]byte, error) {
	if !e.exists() || e.mode == modeSubmodule {
		return nil, nil
	}
	return s.objects.Read(e.id)
}

func (s *Sieve) readFolder(id string) (map[string]entry, error) {
	if id == "" {
		return nil, nil
	}
	data, err := s.objects.Read(id)
	entries, width := map[string]entry{}, len(id)/2
	for len(data) > 0 {
		about, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < width {
			return nil, fmt.Errorf("the tree %s is damaged", id)
		}
		mode, name, _ := strings.Cut(string(about), " ")
		entries[name], data = entry{strings.TrimLeft(mode, "0"), hex.EncodeToString(rest[:width])}, rest[width:]
	}
	return entries, err
}
