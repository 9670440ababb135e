package git

import (
	"cmp"
	"path"
)

// A Graft is a file to put in a tree: the one in the tree From, which may lack
// it, or else Text. Path counts from the workspace.
type Graft struct {
	Path, From string
	Text       []byte
}

// Graft stores a tree that is another with some files replaced, added or removed.
func (r *Repo) Graft(onto string, grafts ...Graft) (tree string, err error) {
	if len(grafts) == 0 {
		return r.git("rev-parse", "--verify", "--end-of-options", r.orEmpty(onto)+"^{tree}").line()
	}
	sources := map[string]map[string]entry{}
	var changes []change
	for _, g := range grafts {
		c := change{path: path.Join(r.Prefix, g.Path), to: entry{mode: modeFile}}
		if g.Text == nil && sources[g.From] == nil {
			sources[g.From], err = r.entries(g.From)
		}
		if g.Text == nil {
			c.to = sources[g.From][c.path]
		} else {
			c.to.id, err = r.objects.put("blob", g.Text)
		}
		if err != nil {
			return "", err
		}
		changes = append(changes, c)
	}
	return r.indexedTree(func(x scratchIndex) error { return cmp.Or(x.git("read-tree", r.orEmpty(onto)).run(), x.set(changes)) })
}
