package glob

import (
	"io/fs"
	"strings"
	"testing"
)

// FuzzAPathNamesItself holds that a path, typed as it is or quoted, takes in its file whatever signs it has.
func FuzzAPathNamesItself(f *testing.F) {
	f.Add("app/[id]", "{a,b}/*!.tsx")
	f.Fuzz(func(t *testing.T, dir, name string) {
		if !fs.ValidPath(dir+"/"+name) || strings.HasPrefix(name, not) {
			return
		}
		if set, err := New(dir, []string{name}); err == nil && !set.Match(dir+"/"+name) {
			t.Fatalf("%q does not match", set)
		}
		if set := (Set{Quote(name)}); !set.Match(name) || set.Match(name+"x") {
			t.Fatalf("%q does not match its file alone", set)
		}
	})
}
