package git

import "testing"

func TestObstacles(t *testing.T) {
	r := &Repo{Top: t.TempDir()}
	sh(t, r.Top, "mkdir folder; touch file folder/a folder/b; ln -s folder link; ln -s folder old-link")
	leaving := newPathSet([]string{"folder/b", "old-link"})
	for path, want := range map[string][]string{
		"new/file": nil, "file": {"file"}, "file/below": {"file"}, "folder": {"folder/a"}, "folder/b/below": nil,
		"link/a/below": {"link"}, "old-link/a": nil, "old-link/a/below": nil,
	} {
		t.Run(path, func(t *testing.T) { equal(t, r.obstacles(path, leaving), want) })
	}
}
