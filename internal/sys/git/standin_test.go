package git

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAScratchCopyHoldsNoStandIn(t *testing.T) {
	r := newRepo(t, `echo .env >.gitignore; commit first; echo secret >.env; touch data`)
	check(t, os.Truncate(r.abs("data"), LargeFile+1))
	now := must(snapshotter(t, r, ".env").Take())(t)
	scratch := must(r.AddScratch(filepath.Join(t.TempDir(), "copy"), now.Commit, nil))(t)
	defer scratch.Close()
	sh(t, scratch.Top, `test ! -e .env`)
	equal(t, must(os.Stat(scratch.abs("data")))(t).Size(), LargeFile+1)

	sh(t, scratch.Top, `echo furnished >.env`)
	check(t, scratch.Switch(now.Tree, []string{".env"}))
	equal(t, sh(t, scratch.Top, `cat .env`), "furnished")
	equal(t, must(os.Stat(scratch.abs("data")))(t).Size(), LargeFile+1)
}
