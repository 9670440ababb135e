package statcache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/testkit"
)

var (
	large = Stamp{Modified: 1, Changed: 1, Size: worthSaving, Inode: 1, Mode: 0o644}
	blob  = Blob{"100644", "abc"}
)

func savedWith(t *testing.T, path string, s Stamp) string {
	file := filepath.Join(t.TempDir(), "cache")
	c := Open(file)
	c.Put(path, s, blob)
	c.Close()
	return file
}

func knows(file, path string, s Stamp) bool {
	got, ok := Open(file).Get(path, s)
	return ok && got == blob
}

func TestAFileIsKnownOnlyWhileNothingChanges(t *testing.T) {
	const path = "a b\n\xe9"
	file := savedWith(t, path, large)
	if !knows(file, path, large) || knows(file, "other", large) {
		t.Error("want the path known, and no other")
	}
	for _, change := range []func(*Stamp){
		func(s *Stamp) { s.Modified++ }, func(s *Stamp) { s.Changed++ }, func(s *Stamp) { s.Size++ },
		func(s *Stamp) { s.Inode++ }, func(s *Stamp) { s.Mode++ },
	} {
		now := large
		if change(&now); knows(file, path, now) {
			t.Errorf("%+v passed for %+v", now, large)
		}
	}
}

func TestAFileJustWrittenIsNotKept(t *testing.T) {
	young, now := large, time.Now()
	young.Changed = now.UnixNano()
	if knows(savedWith(t, "a", young.Trusted(now)), "a", young) || !knows(savedWith(t, "a", young.Trusted(now.Add(time.Minute))), "a", young) {
		t.Error("want it kept only once a second write would show")
	}
}

func TestASaveKeepsWhatThePassMetAndNoMore(t *testing.T) {
	file := savedWith(t, "kept", large)
	for _, path := range []string{"deleted", "new"} {
		c := Open(file)
		c.Get("kept", large)
		c.Put(path, large, blob)
		c.Close()
	}
	if !knows(file, "kept", large) || !knows(file, "new", large) || knows(file, "deleted", large) {
		t.Errorf("saved %q", testkit.Must(os.ReadFile(file)))
	}
}

func TestADamagedCacheKnowsNothing(t *testing.T) {
	file := savedWith(t, "a", large)
	whole := string(testkit.Must(os.ReadFile(file)))
	for at := range whole {
		for _, damaged := range []string{whole[:at], whole[:at] + "?" + whole[at+1:]} {
			testkit.Write(t, file, damaged, 0o600)
			if got, ok := Open(file).Get("a", large); ok {
				t.Errorf("%q gave %v", damaged, got)
			}
		}
	}
}
