package parcel

import (
	"path/filepath"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

// A crossing is how a run was when it last left this clone, or came to it. When the run comes
// back, that tells its own files and commits, which may be replaced, from what the user has done since.
type crossing struct {
	Parcel string `json:"parcel"`
	// Mirrored says that no working tree came with it.
	Mirrored bool              `json:"mirrored,omitempty"`
	Refs     map[string]string `json:"refs,omitempty"`
	// Trees is by [Tree.Copy].
	Trees   map[string]crossedTree `json:"trees"`
	Given   []string               `json:"given,omitempty"`
	Lacking []string               `json:"lacking,omitempty"`
}

type crossedTree struct {
	Branch string                 `json:"branch,omitempty"`
	Head   string                 `json:"head,omitempty"`
	Files  map[string]crossedFile `json:"files,omitempty"`
}

// A crossedFile has the fingerprints of a file as it was packed, and as it was here.
type crossedFile struct {
	Packed string `json:"packed"`
	Here   string `json:"here"`
}

func crossingFile(run workspace.Run) string { return filepath.Join(run.Dir, "crossing.json") }

// readCrossing gives the zero crossing for a run that has never moved.
func readCrossing(run workspace.Run) (c crossing) {
	_ = files.ReadJSON(crossingFile(run), &c)
	return c
}

// noteCrossing takes the repository of each tree whose files are on disk.
func (p *Parcel) noteCrossing(run workspace.Run, repos map[string]*git.Repo, mirrored bool) error {
	c := crossing{Parcel: p.Commit, Mirrored: mirrored, Refs: p.Refs, Trees: map[string]crossedTree{}, Given: p.Given, Lacking: p.Lacking}
	for i, t := range p.Trees {
		crossed := crossedTree{Branch: t.Branch, Head: t.Head, Files: map[string]crossedFile{}}
		c.Trees[t.Copy] = crossed
		if repos[t.Copy] == nil {
			continue
		}
		packed, _, err := p.filesOf(i)
		if err != nil {
			return err
		}
		for name, f := range packed {
			crossed.Files[name] = crossedFile{p.repo.Fingerprint(f), repos[t.Copy].FingerprintAt(name)}
		}
	}
	return files.ReplaceJSON(crossingFile(run), c)
}

// Depart remembers that the run has left as it was last packed, so that it can come back.
func (p *Packer) Depart(packed Packed) error {
	parcel, err := Open(p.store, packed.Commit)
	if err != nil {
		return err
	}
	defer parcel.Close()
	repos := map[string]*git.Repo{}
	for _, v := range p.views {
		repos[v.Copy] = v.repo
	}
	return parcel.noteCrossing(p.run, repos, false)
}
