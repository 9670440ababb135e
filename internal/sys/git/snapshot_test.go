package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRestoreIsByteExactAndLeavesGitAlone(t *testing.T) {
	inEachLayout(t, func(t *testing.T, r *Repo) {
		sh(t, r.Workspace(), `printf 'a\r\nb\n' >mixed; echo x >'é *[1]'; echo x >':colon'; ln -s old link; mkdir d; echo x >d/f
			echo staged >staged; git add staged; echo dirty >staged`)
		const state = `git status --porcelain -b; git ls-files -s; git branch -a; cksum <"$(git rev-parse --git-path index)"`
		files, gitState := disk(t, r), sh(t, r.Top, state)
		s := snapshotter(t, r)
		before := must(s.Take())(t)
		sh(t, r.Workspace(), `echo y >mixed; rm 'é *[1]' link; chmod +x old; rm -r d; ln -s .. d; mkdir link; echo x >link/f; echo y >':colon'`)
		after := must(s.Take())(t)
		var want []string
		for _, name := range []string{":colon", "d", "d/f", "link", "link/f", "mixed", "old", "é *[1]"} {
			want = append(want, r.Prefix+name)
		}
		equal(t, after.Changed, want)
		equal(t, after.Head, must(r.Head())(t))
		for range 2 {
			_, restored, err := r.restore(before, after, everything)
			check(t, err)
			equal(t, restored, Restored{})
			equal(t, disk(t, r), files)
		}
		equal(t, must(s.Take())(t).Tree, before.Tree)
		equal(t, sh(t, r.Top, state), gitState)
		sh(t, r.Top, `git fsck --strict`)
	})
}

func TestSnapshotTreeIsTheOneGitWouldWrite(t *testing.T) {
	r := newRepo(t, `mkdir a a.b logs; echo 1 >a/x; echo 2 >a.b/x; echo 3 >a-; echo 4 >a0; echo 5 >logs/kept; commit first
		echo logs/ >.gitignore; echo 6 >logs/not; mkfifo pipe`)
	equal(t, must(r.Capture(""))(t).Tree, sh(t, r.Top, `git add -A; git write-tree`))
}

func TestSnapshotSeesInsideSubmodules(t *testing.T) {
	r := newRepo(t, layouts["nested"])
	s := snapshotter(t, r)
	must(s.Take())(t)
	sh(t, r.Top, `echo new >lib/f; echo new >empty/g`)
	equal(t, must(s.Take())(t).Changed, []string{"empty/g", "lib/f"})
}

func TestSnapshotFollowsHead(t *testing.T) {
	r := newRepo(t, ``)
	s := snapshotter(t, r)
	first := must(s.Take())(t)
	equal(t, must(s.Take())(t).Commit, first.Commit)
	for _, script := range []string{`commit one`, `git gc -q; commit two; git gc -q`, `git checkout -q -b other`, `git checkout -q --detach HEAD~`} {
		sh(t, r.Top, script)
		got := must(r.LoadSnapshot(must(s.Take())(t).Commit))(t)
		equal(t, []string{got.Head, got.Branch}, []string{must(r.Head())(t), must(r.Branch())(t)})
	}
}

func TestSnapshotterGoesOnAfterACrash(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	s := snapshotter(t, r)
	known := must(s.Take())(t)
	sh(t, r.Top, `echo 1 >one`)
	lost := must(s.Take())(t)
	sh(t, r.Top, `echo 2 >two; echo two >.gitignore; touch .git/refs/ralph/run/snapshots.lock`)
	again := must(r.NewSnapshotter(SnapshotOptions{Ref: s.ref, Previous: known.Commit}))(t)
	defer again.Close()
	next := must(again.Take())(t)
	equal(t, next.Changed, []string{".gitignore", "one", "two"})
	equal(t, must(r.Refs("refs/ralph/run"))(t), []Ref{{s.ref, next.Commit}})
	sh(t, r.Top, `git gc -q --prune=now; git cat-file -e `+lost.Commit+`; git cat-file -e `+known.rules)
}

func TestSnapshotterOutlivesItsChildren(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	s := snapshotter(t, r)
	must(s.Take())(t)
	check(t, s.heads.cmd.Process.Kill())
	check(t, s.refs.cmd.Process.Kill())
	sh(t, r.Top, `echo new >old`)
	equal(t, must(s.Take())(t).Commit, must(r.Resolve(s.ref))(t))
}

func TestIgnoreRulesAreThoseOfTheSnapshotBefore(t *testing.T) {
	r := newRepo(t, `echo .env >.gitignore; commit first; echo key >.env; mkdir .venv; echo '*' >.venv/.gitignore; echo x >.venv/lib`)
	s := snapshotter(t, r)
	must(s.Take())(t)
	for _, turn := range []struct{ script, changed, hidden string }{
		{`echo mine >>.gitignore; echo x >mine`, ".gitignore mine", "mine"},
		{`echo y >mine`, "", ""},
		{`echo quiet >>.git/info/exclude; echo x >quiet`, "quiet", "quiet"},
		{`echo deps/ >>.gitignore; mkdir -p deps/a; echo x >deps/a/f`, ".gitignore deps", "deps"},
		{`mkdir .cache; echo '*' >.cache/.gitignore; touch .cache/CACHEDIR.TAG .cache/x`, "", ""},
		{`echo .trees/ >>.git/info/exclude; git worktree add -q .trees/a`, "", ""},
		{`echo x >seen`, "seen", ""},
		{`echo seen >>.gitignore; echo y >seen`, ".gitignore seen", ""},
		{`rm .gitignore`, ".gitignore", ""},
	} {
		sh(t, r.Top, turn.script)
		got := must(s.Take())(t)
		equal(t, []string{turn.script, strings.Join(got.Changed, " "), strings.Join(got.Hidden, " ")}, []string{turn.script, turn.changed, turn.hidden})
		for path := range must(r.entries(got.Tree))(t) {
			if newPathSet(got.Hidden).covers(path) {
				t.Errorf("the snapshot swallowed %s", path)
			}
		}
	}
}

func TestWhatCannotBeStoredIsNeverDestroyed(t *testing.T) {
	r := newRepo(t, `touch big`)
	check(t, os.Truncate(r.abs("big"), largestFile+1))
	s := snapshotter(t, r)
	before := must(s.Take())(t)
	sh(t, r.Top, `mv big bigger; echo small >big`)
	_, restored, err := r.restore(before, must(s.Take())(t), everything)
	check(t, err)
	equal(t, restored.Left, []string{"big"})
	equal(t, must(os.Stat(filepath.Join(restored.MovedTo, "bigger")))(t).Size(), largestFile+1)
	equal(t, disk(t, r), map[string]string{"big": "-rw- small\n"})
}

func TestUnreadablePathsDoNotStopASnapshot(t *testing.T) {
	r := newRepo(t, `mkdir d; echo x >d/f; echo x >secret; chmod 0 secret`)
	s := snapshotter(t, r)
	must(s.Take())(t)
	sh(t, r.Top, `chmod 0 d; echo x >new`)
	defer sh(t, r.Top, `chmod 700 d`)
	equal(t, must(s.Take())(t).Changed, []string{"new"})
}

// Writes of one size in quick succession are what a cache of stamps gets wrong.
func TestSnapshotsMatchAFreshScanAfterAnyEdits(t *testing.T) {
	r := newRepo(t, ``)
	s := snapshotter(t, r)
	name := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a.b", "é"}), 1, 3)
	rapid.Check(t, func(rt *rapid.T) {
		for range 3 {
			path := r.abs(strings.Join(name.Draw(rt, "path"), "/"))
			if !rapid.Bool().Draw(rt, "keep") {
				os.RemoveAll(path)
			}
			if os.MkdirAll(filepath.Dir(path), 0o777) == nil && rapid.Bool().Draw(rt, "write") {
				_ = os.WriteFile(path, []byte{rapid.Byte().Draw(rt, "content")}, 0o666)
			}
		}
		want := newTree()
		for path, text := range disk(t, r) {
			want.set(path, entry{modeFile, r.objects.id("blob", []byte(text[len("-rw- "):]))})
		}
		if must(s.Take())(t).Tree != must(want.write(r.objects))(t) {
			rt.Fatal("the snapshot differs from the disk")
		}
	})
}

// BenchmarkTurn changes a file among 10,000, then looks at the tree as ralph
// does, or as a loop that runs `git status` does.
func BenchmarkTurn(b *testing.B) {
	r := newRepo(b, `for d in $(seq 100); do mkdir d$d; for f in $(seq 100); do echo $d $f >d$d/f$f; done; done
		git config gc.auto 0; commit first; sleep 1; git update-index --refresh`)
	s := snapshotter(b, r)
	must(s.Take())(b)
	turn := 0
	bench := func(name, file string, look func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				turn++
				check(b, os.WriteFile(r.abs(strings.ReplaceAll(file, "N", fmt.Sprint(turn))), fmt.Append(nil, turn), 0o666))
				check(b, look())
			}
		})
	}
	take := func() error { _, err := s.Take(); return err }
	bench("git status", "d1/f1", r.git("status", "--porcelain").run)
	bench("snapshot", "d1/f1", take)
	bench("snapshot of a new file", "d1/newN", take)
	bench("snapshot by another process", "d1/f1", func() error { _, err := r.Capture(""); return err })
}
