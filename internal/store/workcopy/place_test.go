package workcopy

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

func TestWhereCopiesLive(t *testing.T) {
	for name, c := range map[string]struct{ script, dir, want string }{
		"beside the checkout":     {want: "/app.ralph-worktrees/a"},
		"not in a repository":     {script: "git init -q ..", want: "~/.local/state/ralph/worktrees/app-"},
		"not in a Go workspace":   {script: "put ../go.work", want: "~/.local/state/ralph/worktrees/app-"},
		"a home that is a repo":   {script: `git init -q ..; git init -q "$HOME"`, want: "/app.ralph-worktrees/a"},
		"the old place":           {dir: ".worktrees", want: "/app/.worktrees/a"},
		"a folder that's ignored": {script: "put .git/info/exclude tmp; put tmp/mine", dir: "tmp", want: "/app/tmp/a"},
		"below home":              {dir: "~/trees", want: "~/trees/a"},
		"a name that is taken":    {script: `put "$HOME/a/mine"`, dir: "~/", want: "~/a-2"},
	} {
		t.Run(name, func(t *testing.T) {
			home := files.RealPath(t.TempDir())
			t.Setenv("HOME", home)
			t.Setenv("XDG_STATE_HOME", "")
			m := project(t, "put f; commit first; chmod 700 .; "+c.script)
			m.Settings.Dir, m.AllIgnored = c.dir, true
			top := open(t, m, "a")
			if got := strings.NewReplacer(home, "~", filepath.Dir(m.From.Top), "").Replace(top); !strings.HasPrefix(got, c.want) {
				t.Errorf("the copy is at %s, want %s", got, c.want)
			}
			equal(t, sh(t, open(t, m, "b"), `ls -A; ls -ld . | cut -c1-10`), ".git\nf\ndrwx------")
			equal(t, sh(t, m.From.Top, `git status --short`), "")
		})
	}
}

func TestAFolderOfTheProjectHoldsNoCopies(t *testing.T) {
	m := project(t, `put src/f; commit first`)
	for _, m.Settings.Dir = range []string{".", "src"} {
		_, err := m.Open(t.Context(), "a", "a", nil)
		fails(t, err, "holds files of the project")
	}
}

func TestOnlyAFolderThatRalphMadeIsRemovedWithItsLastCopy(t *testing.T) {
	m := project(t, `commit first; mkdir ../mine`)
	for _, m.Settings.Dir = range []string{"", "../mine"} {
		open(t, m, "a")
		testkit.Must(Remove(m.From, "a", git.RemoveOptions{}))
	}
	equal(t, sh(t, m.From.Top, `ls ..`), "app\nmine")
}

func TestCopiesFollowAProjectThatIsMovedOrCopied(t *testing.T) {
	for name, script := range map[string]string{
		"renamed":           `mkdir new; mv app new/app`,
		"moved with copies": `mkdir new; mv app* new`,
		"copied":            `mkdir new; cp -a app new/app`,
		"copied with them":  `mkdir new; cp -a app* new`,
	} {
		for _, dir := range []string{"", ".worktrees"} {
			t.Run(name+" "+dir, func(t *testing.T) {
				t.Parallel()
				m := project(t, `module ../lib; submodule add ../lib; commit first`)
				m.Settings.Dir = dir
				old := open(t, m, "a")
				sh(t, old, `put loose`)
				base := filepath.Dir(m.From.Top)
				sh(t, base, script)

				moved := Maker{From: testkit.Must(git.Open(base + "/new/app"))}
				testkit.Check(t, Reattach(moved.From))
				sh(t, open(t, moved, "a"), `git -C lib fsck; commit work`)
				testkit.Must(moved.Merge(t.Context(), "a", nil))
				testkit.Must(Remove(moved.From, "a", git.RemoveOptions{}))
				equal(t, sh(t, moved.From.Top, `git log --format=%s; cat loose; git worktree list | wc -l | tr -d ' '`), "work\nfirst\nx\n1")
				if files.Exists(m.From.Top) {
					equal(t, sh(t, old, `git log --format=%s main a; git status --short`), "first\n?? loose")
				}
			})
		}
	}
}

func TestRemovalSparesAFolderThatItCannotVouchFor(t *testing.T) {
	m := project(t, `commit first`)
	top, base := open(t, m, "a"), filepath.Dir(m.From.Top)
	force := git.RemoveOptions{Force: true, Ref: "refs/ralph/saved"}
	sh(t, base, `put "`+top+`/loose"; cp -a app twin`)
	testkit.Must(Remove(testkit.Must(git.Open(base+"/twin")), "a", force))
	sh(t, base, `mv app moved`)
	_, err := Remove(testkit.Must(git.Open(base+"/moved")), "a", force)
	fails(t, err, "has lost touch")
	equal(t, sh(t, top, `ls`), "loose")
}
