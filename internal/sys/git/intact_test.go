package git

import "testing"

func TestOnlyAFileThatPlainlyKeepsTheirLinesIsIntact(t *testing.T) {
	for _, c := range []struct {
		user, job string
		want      bool
	}{
		{"echo mine >>a", "echo more >>a", true},
		{"echo one >a", "echo more >>a", true},
		{"echo mine >>a", "git checkout -q a", false},
		{"echo mine >>a", "git checkout -q a; echo more >>a", false},
		{"echo one >a", "git checkout -q a", false},
		{"chmod +x a", "git checkout -q a", false},
		{"echo mine >>a", "rm a", false},
		{"rm a", "git checkout -q a", false},
	} {
		r := newRepo(t, "printf 'one\\ntwo\\n' >a; commit first; "+c.user)
		own := must(r.Capture(""))(t)
		sh(t, r.Top, c.job)
		if got := new(OwnLines).Intact(r, own.Commit, must(r.Capture(own.Commit))(t), []string{"a"}); got != c.want {
			t.Errorf("%s, then %s: got %v", c.user, c.job, got)
		}
	}
}
