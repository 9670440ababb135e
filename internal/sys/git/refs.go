package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// privateRefs holds every ref that is ralph's own.
const privateRefs = "refs/ralph/"

const branchRefs = "refs/heads/"

const originRefs = "refs/remotes/origin/"

// A Ref is a name for a commit.
type Ref struct{ Name, Commit string }

// Resolve returns the commit that rev names, or "" if there is none.
func (r *Repo) Resolve(rev string) (string, error) {
	return r.git("rev-parse", "-q", "--verify", "--end-of-options", rev+"^{commit}").optionalLine()
}

// Refs lists the refs in a folder of refs, such as "refs/ralph/RUN".
func (r *Repo) Refs(prefix string) ([]Ref, error) {
	out, err := r.git("for-each-ref", "--format=%(refname) %(objectname)", prefix).output()
	var refs []Ref
	for line := range strings.Lines(out) {
		name, commit, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs = append(refs, Ref{name, commit})
	}
	return refs, err
}

// DeleteRefs deletes all that Refs lists for a prefix under refs/ralph/.
func (r *Repo) DeleteRefs(prefix string) error {
	refs, err := r.Refs(prefix)
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, ref := range refs {
		if err := r.readyRef(ref.Name); err != nil {
			return err
		}
		fmt.Fprintf(&script, "delete %s\n", ref.Name)
	}
	return r.git("update-ref", "--stdin").withInput(script.String()).run()
}

// setRef points a ref under refs/ralph/ at a commit.
func (r *Repo) setRef(name, commit string) error {
	if err := r.readyRef(name); err != nil {
		return err
	}
	return r.git("update-ref", name, commit).run()
}

// SetRefs points refs under refs/ralph/ at commits, all at once.
func (r *Repo) SetRefs(refs []Ref) error {
	var script strings.Builder
	for _, ref := range refs {
		if err := r.readyRef(ref.Name); err != nil {
			return err
		}
		fmt.Fprintf(&script, "update %s\x00%s\x00\x00", ref.Name, ref.Commit)
	}
	return r.git("update-ref", "-z", "--stdin").withInput(script.String()).run()
}

// KeepUnlessSet points a ref under refs/ralph/ at a commit, if there is no such ref.
func (r *Repo) KeepUnlessSet(ref, commit string) error {
	if old, err := r.Resolve(ref); err != nil || old != "" {
		return err
	}
	return r.setRef(ref, commit)
}

// readyRef readies a private ref for writing. Each has a single writer, so a lock
// on it can only be what a killed process left.
func (r *Repo) readyRef(name string) error {
	if !strings.HasPrefix(name, privateRefs) || strings.Contains(name, "..") {
		return fmt.Errorf("%s is not a ref under %s", name, privateRefs)
	}
	_ = os.Remove(filepath.Join(r.CommonDir, name+".lock"))
	return nil
}

// RefName makes any text, such as an item's key, fit for one part of the name
// of a ref or a branch. Different texts may give the same name.
func RefName(text string) string {
	words := strings.FieldsFunc(text, func(c rune) bool {
		return c <= ' ' || strings.ContainsRune("\x7f~^:?*[]\\/.@{}-'\"$`;&|<>()!#", c)
	})
	if len(words) == 0 {
		return "unnamed"
	}
	const longest = 100
	name := strings.Join(words, "-")
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}

// saveOn puts a commit on a private ref. What the ref held stays in its history,
// so that a repeated call never overwrites the only copy of something.
func (r *Repo) saveOn(ref, tree, message string, parents ...string) error {
	old, err := r.Resolve(ref)
	if err != nil {
		return err
	}
	commit, err := r.objects.putCommit(tree, message, append(parents, old)...)
	if err != nil {
		return err
	}
	return r.setRef(ref, commit)
}

// Keep adds commits to the history of a ref under refs/ralph/.
func (r *Repo) Keep(ref, message string, commits ...string) error {
	empty, err := r.objects.put("tree", nil)
	if err != nil {
		return err
	}
	return r.saveOn(ref, empty, message, commits...)
}
