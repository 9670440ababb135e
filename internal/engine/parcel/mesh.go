package parcel

import (
	"bytes"
	"path"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/secret"
)

// A mesh decides which uncommitted files travel, and learns the user's secrets from those that do not.
type mesh struct {
	*story
	// store is the checkout's repository, which outlasts the run's worktree.
	store  *git.Repo
	prefix string
	// included is what the user has asked for. Given holds that, and what has travelled with the run before.
	included glob.Set
	given    map[string]bool

	secrets secret.Set
	// considered holds every value that was taken for a secret, or found to be none.
	considered map[string]bool
	// read holds the stamp that each file had when it was last searched.
	read map[string]statcache.Stamp

	// refused and unstored hold the paths that were caught: by the rules, and for want of their content.
	refused, unstored, masked map[string]bool
	// stale says that what was packed so far may show too much or too little.
	stale bool
}

func newMesh(s *story, store *git.Repo, prefix string, given []string) *mesh {
	m := &mesh{
		story: s, store: store, prefix: prefix, given: map[string]bool{}, considered: map[string]bool{}, read: map[string]statcache.Stamp{},
		refused: map[string]bool{}, unstored: map[string]bool{}, masked: map[string]bool{},
	}
	for _, name := range given {
		m.given[name] = true
	}
	return m
}

// Passes lets through what the run has made or changed, and what it was told to read.
func (m *mesh) Passes(name string) bool {
	switch {
	case m.isGiven(name):
		return true
	case secret.IsFile(name):
		return m.changed[name] && !m.theirs[name]
	}
	return m.changed[name] || m.isNeeded(name)
}

// isGiven reports a file of the user's own that is to travel as it is, and remembers it for the manifest.
func (m *mesh) isGiven(name string) bool {
	if m.included.Match(name) {
		m.given[name] = true
	}
	return m.given[name]
}

// isNeeded reports a file that the run was told of, or a document in one of its specs' folders.
func (m *mesh) isNeeded(name string) bool {
	if m.reads[path.Join(m.top, name)] && m.top != "" {
		return true
	}
	name, inside := strings.CutPrefix(name, m.prefix)
	if !inside || m.reads[name] {
		return inside
	}
	for dir := path.Dir(name); dir != "." && files.IsMarkdown(name); dir = path.Dir(dir) {
		if m.specs[dir] {
			return true
		}
	}
	return false
}

// isSetting reports a file of settings, or a script, that the run uses and has not changed.
// Like the settings in its journal, that takes on the paths of each clone.
func (m *mesh) isSetting(name string, data []byte) bool {
	return m.isNeeded(name) && !m.changed[name] && !m.given[name] && !files.IsMarkdown(name) && bytes.IndexByte(data, 0) < 0
}

// Caught learns from a file that stays behind.
func (m *mesh) Caught(name string, data, committed []byte) {
	if m.Passes(name) {
		m.unstored[name] = true
	} else {
		m.refused[name] = true
	}
	m.learnFrom(name, data, committed)
}

// Mask takes the user's secrets out of a file that travels.
func (m *mesh) Mask(name string, data, committed []byte) []byte {
	if m.given[name] {
		return data
	}
	if m.theirs[name] && !files.IsMarkdown(name) {
		m.learnFrom(name, data, committed)
	}
	masked := m.secrets.Mask(data, committed)
	if !bytes.Equal(masked, data) {
		m.masked[name] = true
	}
	return masked
}

// review notices that a file which stayed behind has become the run's.
func (m *mesh) review() {
	for name := range m.refused {
		if m.Passes(name) {
			m.stale = true
			delete(m.refused, name)
		}
	}
}
