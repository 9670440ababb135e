package forgetest

import (
	"os/exec"
	"strings"
)

// A Clone is a person's working copy of a site's repository.
type Clone struct {
	Dir  string
	site *Site
}

// Seed pushes a first commit to main, from a clone of Owner's whose origin is [Site.Remote].
func (s *Site) Seed() Clone {
	c := Clone{s.t.TempDir(), s}
	c.Sh(`git init -q -b main; git remote add origin ` + s.Remote() + `
		echo 'A project' >README.md; git add -A; git commit -qm First; git push -q $OWNER main`)
	return c
}

// Sh runs a script in the clone, which must succeed. $OWNER is Owner's URL of the repository.
func (c Clone) Sh(script string) string {
	c.site.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), "OWNER="+c.site.RemoteOf(Owner), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.site.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit adds a line to a file on a branch, which begins at HEAD if it is new, and returns the commit.
func (c Clone) Commit(branch, file string) string {
	return c.Sh(`git switch -q ` + branch + ` 2>/dev/null || git switch -qc ` + branch + `
		echo line >>` + file + `; git add -A; git commit -qm 'Change ` + file + `'; git rev-parse HEAD`)
}
