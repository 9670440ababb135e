package git

import (
	"maps"
	"slices"
)

// A Pedigree is what another clone must know of a worktree in order to merge it.
// It is stored as JSON, so its fields may be added to but never changed.
type Pedigree struct {
	Base string   `json:"base,omitempty"`
	Copy []string `json:"copy,omitempty"`
	// Copies holds the fingerprints of the files that it was given, and Tracked names those that git has too.
	Copies  map[string]string `json:"copies,omitempty"`
	Tracked []string          `json:"tracked,omitempty"`
	// Merges holds the tip that was merged, and the commit before and after.
	Merges [][3]string `json:"merges,omitempty"`
}

// Pedigree tells only of the copied files that pick accepts.
func (w Worktree) Pedigree(pick func(path string) bool) *Pedigree {
	p := &Pedigree{Base: w.origin.Base, Copy: w.origin.Copy, Copies: map[string]string{}}
	for _, path := range slices.Sorted(maps.Keys(w.origin.Copies)) {
		if c := w.origin.Copies[path]; pick(path) {
			if p.Copies[path] = c.Content; c.Tracked {
				p.Tracked = append(p.Tracked, path)
			}
		}
	}
	for _, m := range w.origin.Merges {
		p.Merges = append(p.Merges, [3]string{m.Tip, m.From, m.To})
	}
	return p
}

// Commits lists those that it names.
func (p Pedigree) Commits() []string {
	commits := []string{p.Base}
	for _, m := range p.Merges {
		commits = append(commits, m[:]...)
	}
	return commits
}

// Adopt gives this worktree the past of one in another clone.
func (r *Repo) Adopt(p Pedigree) error {
	return r.editOrigin(func(o *origin) {
		o.Base, o.Copy, o.Merges = p.Base, p.Copy, nil
		for path, content := range p.Copies {
			o.Copies[path] = copied{content, slices.Contains(p.Tracked, path)}
		}
		for _, m := range p.Merges {
			o.Merges = append(o.Merges, mergeRecord{m[0], m[1], m[2]})
		}
	})
}

// Refurnish counts the files that furnish brings to this worktree among its copies, which are no work of its own.
func (r *Repo) Refurnish(furnish func() error) error {
	before, err := r.Uncommitted()
	if err != nil {
		return err
	}
	if err := furnish(); err != nil {
		return err
	}
	copies, err := r.copiesBeside(before)
	if err != nil {
		return err
	}
	return r.editOrigin(func(o *origin) { maps.Copy(o.Copies, copies) })
}

func (r *Repo) editOrigin(edit func(*origin)) error {
	o, _, err := originOf(r.GitDir).read()
	if err != nil {
		return err
	}
	if o.Copies == nil {
		o.Copies = map[string]copied{}
	}
	edit(&o)
	return originOf(r.GitDir).write(o)
}
