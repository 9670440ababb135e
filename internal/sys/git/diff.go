package git

// A Diff is a patch and the paths in it.
type Diff struct {
	Paths []string
	Patch string
}

// Diff compares two snapshots, commits or trees; "" is the empty tree.
func (r *Repo) Diff(from, to string) (Diff, error) {
	changes, err := r.changes(from, to)
	if err != nil {
		return Diff{}, err
	}
	return r.diff(changes)
}

// DiffStat counts the lines that differ between two snapshots or commits, file by file.
func (r *Repo) DiffStat(from, to string) (string, error) {
	return r.git("-c", "core.quotePath=false", "diff-tree", "-r", "--stat", "--find-renames", from, to).output()
}

// DiffWork compares the files on disk with those that the work began from, so
// it makes no difference what is committed, staged or new.
func (r *Repo) DiffWork(w Work) (Diff, error) {
	pick, err := r.picker(w)
	if err != nil {
		return Diff{}, err
	}
	changes, err := r.workChanges(w.Base, pick)
	if err != nil {
		return Diff{}, err
	}
	return r.diff(changes)
}

func (r *Repo) workChanges(base string, pick func(string) bool) ([]change, error) {
	if base == "" {
		head, err := r.Head()
		if err != nil {
			return nil, err
		}
		return r.uncommittedChanges(head, pick)
	}
	// What the user changed meanwhile in the work's files is for its reviewers to see.
	then, now, err := r.since(Work{Base: base})
	if err != nil {
		return nil, err
	}
	changes, err := r.changes(then.Tree, now.Tree)
	if err != nil {
		return nil, err
	}
	// An ignored file may hold secrets, and a diff goes to reviewers. One that
	// has been committed is part of the work all the same.
	changes = picked(changes, pick)
	then.Head = now.Head
	ignored, err := r.untrackedAndIgnored(then.Snapshot, pathsOf(changes))
	return picked(changes, func(path string) bool { return !ignored[path] }), err
}

// diff compares two trees of just these paths: a list of any length, where a
// command line has a limit.
func (r *Repo) diff(changes []change) (Diff, error) {
	from, to := map[string]entry{}, map[string]entry{}
	for _, c := range changes {
		from[c.path], to[c.path] = c.from, c.to
	}
	fromTree, err := r.writeTree(from)
	if err != nil {
		return Diff{}, err
	}
	toTree, err := r.writeTree(to)
	if err != nil {
		return Diff{}, err
	}
	patch, err := r.git("-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames", fromTree, toTree).output()
	return Diff{pathsOf(changes), patch}, err
}
