// Package parcel packs a run as one git commit, and unpacks that in another clone.
//
// The commit's tree holds a manifest and the run's files. Its parents keep the
// commits that the run needs. Nothing in it names a place on the machine that packed it,
// and none of the user's own uncommitted work or secrets is in it: the snapshots are made
// anew without them, and the run's files name the new ones.
package parcel

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
)

// Format is the version of the parcels that this program writes.
const Format = 1

// The limits of a parcel: as a file, and unpacked.
const (
	mostFileBytes     = 256 << 20
	mostUnpackedBytes = 2 << 30
)

// What a parcel's tree holds.
const (
	manifestFile = "manifest.json"
	memoriesFile = "memories.md"
	// journalDir has the journal in pieces, so that only the last is ever stored again.
	journalDir = "journal/"
	runDir     = "run/"
	// papersDir has a folder for each of the manifest's trees, with the files that git ignores there.
	papersDir = "papers/"
	// shelfDir has the papers of a copy that was removed.
	shelfDir = "shelf/"
	extraDir = "extra/"
)

// A Manifest describes a parcel. Its fields may be added to, but never changed.
type Manifest struct {
	Format int `json:"format"`
	// Run is "" in a parcel that has only extra files.
	Run string `json:"run"`
	// Prefix is the run's folder, from the top of the working tree: "" or "a/b/".
	Prefix   string    `json:"prefix,omitempty"`
	Parallel *Parallel `json:"parallel,omitempty"`
	// Trees begins with the run's own. The others are its items'.
	Trees []Tree `json:"trees"`
	// Refs holds the run's private refs, by the last part of their names.
	Refs map[string]string `json:"refs,omitempty"`
	// Items names the folders of all the worktrees that items have had.
	Items []string `json:"items,omitempty"`
	// Given lists the user's own files that travel, and Lacking those that the run changed and that do not.
	Given   []string `json:"given,omitempty"`
	Lacking []string `json:"lacking,omitempty"`
	Omissions
}

// Omissions say what stayed behind.
type Omissions struct {
	// Withheld lists the uncommitted files that are not the run's, and Large those that are, but that no snapshot holds.
	Withheld []string `json:"withheld,omitempty"`
	Large    []string `json:"large,omitempty"`
	// Masked lists the files that travel without a secret, and Secrets those that the settings have lost.
	Masked  []string `json:"masked,omitempty"`
	Secrets []string `json:"secrets,omitempty"`
}

// Lines words them for a person.
func (o Omissions) Lines() (lines []string) {
	for _, kind := range []struct {
		label string
		names []string
	}{
		{"left behind", o.Withheld}, {"too large to travel, so copy by hand", o.Large},
		{"secrets masked in", o.Masked}, {"masked in its prompt or settings", o.Secrets},
	} {
		if len(kind.names) > 0 {
			lines = append(lines, kind.label+": "+phrase.Paths(kind.names))
		}
	}
	return lines
}

// Parallel describes a run that has, or had, a worktree of its own.
type Parallel struct {
	Name  string               `json:"name"`
	Onto  string               `json:"onto,omitempty"`
	Merge workspace.MergeState `json:"merge,omitempty"`
	Why   string               `json:"why,omitempty"`
	// Saved is what the removal of its worktree kept.
	Saved string `json:"saved,omitempty"`
}

func (p Parallel) branch() string { return (&workspace.Parallel{Name: p.Name}).Branch() }

// A Tree is a working tree of the run.
type Tree struct {
	// Copy is the branch for which the worktree was made, or "" for the checkout.
	Copy string `json:"copy,omitempty"`
	// Pedigree is nil for the checkout, and for a worktree that is gone.
	Pedigree *git.Pedigree `json:"pedigree,omitempty"`
	Branch   string        `json:"branch,omitempty"`
	Head     string        `json:"head,omitempty"`
	// Snapshot has its files. It is "" if they are those of Head.
	Snapshot string `json:"snapshot,omitempty"`
}

func (t Tree) position() git.Position { return git.Position{Branch: t.Branch, Commit: t.Head} }
func (t Tree) gone() bool             { return t.Copy != "" && t.Pedigree == nil }

var (
	runID   = lazy.Compile(`^(.+)-\d{8}-\d{6}$`)
	oneName = lazy.Compile(`^[^\x00-\x20\x7f~^:?*\[\\/.-][^\x00-\x20\x7f~^:?*\[\\/]*$`)
)

// isRefName is stricter than git, and so also holds a name to the folder that it is joined to.
func isRefName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if !oneName().MatchString(strings.TrimLeft(part, "-")) || strings.HasSuffix(part, ".lock") {
			return false
		}
	}
	return name[0] != '-' && name != "HEAD" && !strings.Contains(name, "..") && !strings.Contains(name, "@{")
}

// check holds the manifest to names that lead nowhere but to the run's own places.
func (m Manifest) check() error {
	owner, copied := workspace.Primary, ""
	if m.Parallel != nil {
		owner, copied = m.Parallel.Name, m.Parallel.branch()
	}
	switch id := runID().FindStringSubmatch(m.Run); {
	case m.Run == "":
		return nil
	case id == nil || id[1] != owner || !oneName().MatchString(m.Run) || !isRefName(m.Run):
		return fmt.Errorf("%q is not the id of a run", m.Run)
	case m.Prefix != "" && (!strings.HasSuffix(m.Prefix, "/") || !git.IsWorkPath(strings.TrimSuffix(m.Prefix, "/"))):
		return errOutside(m.Prefix)
	case len(m.Trees) == 0 || m.Trees[0].Copy != copied:
		return errors.New("it has no working tree")
	}
	for i, t := range m.Trees {
		if i > 0 && (path.Dir(t.Copy) != (workspace.Run{ID: m.Run}).ItemBranches() || t.gone()) {
			return fmt.Errorf("%q is not the branch of an item", t.Copy)
		}
	}
	return m.checkNames()
}

func (m Manifest) checkNames() error {
	names, ids := append([]string{}, m.Items...), []string{}
	if p := m.Parallel; p != nil {
		names, ids = append(names, p.Onto), append(ids, p.Saved)
	}
	for name, id := range m.Refs {
		names, ids = append(names, "refs/"+name), append(ids, id)
	}
	for _, t := range m.Trees {
		names, ids = append(names, t.Copy, t.Branch), append(ids, t.Head, t.Snapshot)
		if t.Pedigree != nil {
			ids = append(ids, t.Pedigree.Commits()...)
		}
	}
	for _, name := range names {
		if name != "" && !isRefName(name) {
			return fmt.Errorf("%q cannot be the name of a ref", name)
		}
	}
	for _, id := range ids {
		if id != "" && !git.IsID(id) {
			return fmt.Errorf("%q is not the name of a commit", id)
		}
	}
	return nil
}

func errOutside(name string) error {
	return fmt.Errorf("the path %q leads outside the run's folders", name)
}

// travels picks the files of a run's folder that are of use elsewhere. Left out are the
// vault, locks, what is known of processes, and what each job is handed anew.
func travels(name string) bool {
	top, rest, _ := strings.Cut(name, "/")
	base := path.Base(name)
	switch top {
	case "verdict.json", "pull.json", "console.log":
		return rest == ""
	case outsideDir:
		return rest != ""
	case "jobs", "ledger", "notes", "inbox", "rewinds", "rewound":
		return rest != "" && base != "lock" && base[0] != '.' && !strings.HasPrefix(base, "contract-") &&
			path.Ext(base) != ".context" && !strings.Contains(name, ".undone/")
	}
	return false
}
