package parcel

import (
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/internal/text/secret"
)

// Exposed lists the files in the run's commits that hold a secret of the user's. A commit cannot be masked.
func (p *Packer) Exposed() ([]string, error) {
	heads, exposed := keys(p.commits), map[string]bool{}
	for _, v := range p.views {
		heads = append(heads, v.Head)
	}
	err := p.store.Committed(p.start, slices.DeleteFunc(heads, func(id string) bool { return id == "" }), func(name string, data []byte) {
		holds := !slices.Equal(p.secrets.Mask(data, nil), data)
		if holds && p.start != "" {
			before, _ := p.store.FileAt(p.start, p.store.Relative(filepath.Join(p.store.Top, name)))
			holds = !slices.Equal(p.secrets.Mask(data, before), data)
		}
		if !p.isGiven(name) && (holds || p.theirs[name] && secret.IsFile(name)) {
			exposed[name] = true
		}
	})
	return keys(exposed), err
}
