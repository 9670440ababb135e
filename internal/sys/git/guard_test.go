package git

import (
	"strings"
	"testing"
)

func TestGuard(t *testing.T) {
	nothing := Limits{Writes: []string{}}
	protect := func(globs ...string) Limits { return Limits{Protect: globs} }
	for name, c := range map[string]struct {
		limits                   Limits
		allowed, forbidden       string
		wantPaths, wantCommitted string
	}{
		"no limits":         {Limits{}, `echo x >new`, ``, "", ""},
		"read-only":         {nothing, `echo x >run.log`, `mkdir d; echo x >d/new; rm src/a`, "d/new src/a", ""},
		"outside writes":    {Limits{Writes: []string{"src/**"}}, `echo x >src/b`, `echo x >check`, "check", ""},
		"tracked, ignored":  {nothing, ``, `echo x >kept.log`, "kept.log", ""},
		"hiding a file":     {nothing, ``, `echo x >new; echo new >>.gitignore`, ".gitignore new", ""},
		"hiding a folder":   {nothing, ``, `mkdir d; echo '*' >d/.gitignore; echo x >d/f`, "d/.gitignore d/f", ""},
		"uncovering a file": {nothing, ``, `rm .gitignore`, ".gitignore", ""},
		"committed":         {protect("check"), `echo x >src/a`, `echo true >check; commit cheat`, "check", "check"},
		"mode":              {protect("check"), ``, `chmod -x check`, "check", ""},
		"ignored file":      {protect("*.log"), ``, `echo x >my.log; echo x >new.log`, "my.log new.log", ""},
		"ignored folder":    {protect("deps/"), ``, `echo x >deps/x/check`, "deps/x/check", ""},
		"unnamed folder":    {protect("**/check"), `echo x >deps/x/check`, ``, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, `mkdir src; touch src/a kept.log check; chmod +x check; commit first
				printf '*.log\ndeps/\n' >.gitignore; commit second; mkdir -p deps/x; touch my.log deps/x/check`)
			s := snapshotter(t, r, c.limits.Protect...)
			before := must(s.Take())(t)
			sh(t, r.Top, c.allowed)
			want := disk(t, r)
			sh(t, r.Top, c.forbidden)
			after := must(s.Take())(t)
			v := must(r.Judge(Snapshot{Commit: before.Commit, Tree: before.Tree, Head: before.Head}, after, c.limits))(t)
			if equal(t, v == nil, c.wantPaths == ""); v == nil {
				return
			}
			equal(t, strings.Join(v.Paths, " "), c.wantPaths)
			equal(t, strings.Join(v.Committed, " "), c.wantCommitted)
			must(r.Undo(v, "refs/ralph/run/violation"))(t)
			equal(t, disk(t, r), want)
			equal(t, must(r.Head())(t), after.Head)
			equal(t, sh(t, r.Top, `git rev-parse refs/ralph/run/violation^{tree}`), after.Tree)
		})
	}
}

func TestLimitsAreRelativeToTheWorkspace(t *testing.T) {
	r := newRepo(t, layouts["subdirectory"])
	before := must(r.Capture(""))(t)
	sh(t, r.Workspace(), `echo x >a.md; echo x >../b.md`)
	v := must(r.Judge(before, must(r.Capture(before.Commit))(t), Limits{Writes: []string{"*.md"}}))(t)
	equal(t, v.Paths, []string{"b.md"})
}
