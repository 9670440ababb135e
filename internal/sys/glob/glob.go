// Package glob matches the paths of a working tree against a user's patterns.
package glob

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Set is a list of doublestar patterns, anchored at the top of a tree. A
// pattern that matches a folder matches all that is in it. One that begins with
// "!" takes back what those before it match.
type Set []string

// New anchors patterns that were written relative to the folder dir.
func New(dir string, patterns []string) (Set, error) {
	var set Set
	for _, written := range patterns {
		pattern := strings.TrimPrefix(written, not)
		sign := strings.TrimSuffix(written, pattern)
		anchored := path.Join(Quote(dir), pattern)
		if pattern == "" || !doublestar.ValidatePattern(anchored) {
			return nil, fmt.Errorf(`%q is not a valid glob: close each [ and {, or put \ before it`, written)
		}
		if anchored == "." {
			anchored = "**"
		}
		// People write app/[id]/page.tsx and mean just that file.
		set = append(set, sign+anchored, sign+Quote(path.Join(dir, pattern)))
	}
	return slices.Compact(set), nil
}

const (
	not     = "!"
	special = `\*?[]{}` + not
)

// IsException reports whether a pattern takes paths back.
func IsException(pattern string) bool { return strings.HasPrefix(pattern, not) }

// Quote returns the pattern that matches name alone.
func Quote(name string) string {
	var quoted []byte
	for _, b := range []byte(name) {
		if strings.IndexByte(special, b) >= 0 {
			quoted = append(quoted, '\\')
		}
		quoted = append(quoted, b)
	}
	return string(quoted)
}

// Match reports whether a pattern matches name or a folder above it.
func (s Set) Match(name string) bool {
	for _, pattern := range slices.Backward(s) {
		for at := name; at != "." && at != "/"; at = path.Dir(at) {
			if doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, not), at) {
				return !IsException(pattern)
			}
		}
	}
	return false
}

// Names reports whether a pattern spells out the folder dir, and does not
// merely reach it through "**": "build/*.sh" names build, "**/*.sh" does not.
func (s Set) Names(dir string) bool {
	depth := strings.Count(dir, "/") + 1
	return slices.ContainsFunc(s, func(pattern string) bool {
		parts := strings.Split(pattern, "/")
		if len(parts) < depth || parts[depth-1] == "**" {
			return false
		}
		matched, _ := doublestar.Match(strings.Join(parts[:depth], "/"), dir)
		return matched
	})
}
