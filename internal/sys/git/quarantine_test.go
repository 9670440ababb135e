package git

import "testing"

func TestNoIndexIsAdmittedWithoutItsPack(t *testing.T) {
	dir := t.TempDir()
	sh(t, dir, "mkdir -p apart/pack home/pack/p.pack/in-the-way; touch apart/pack/p.idx apart/pack/p.pack")
	q := Quarantine{&Repo{objects: objectStore{dir: dir + "/apart"}}, objectStore{dir: dir + "/home"}}
	equal(t, q.Admit() != nil, true)
	equal(t, sh(t, dir, "ls home/pack"), "p.pack")
	sh(t, dir, "rm -r home/pack/p.pack")
	check(t, q.Admit())
	equal(t, sh(t, dir, "ls home/pack"), "p.idx\np.pack")
}
