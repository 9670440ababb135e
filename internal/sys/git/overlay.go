package git

// An Overlay is what a snapshot has beside its HEAD: uncommitted files, those of
// submodules, and those that git's filters change on their way to the disk.
type Overlay struct {
	// Paths is sorted.
	Paths   []string
	changes []change
}

// OverlayOf takes the paths that pick accepts.
func (r *Repo) OverlayOf(snapshot string, pick func(path string) bool) (Overlay, error) {
	s, err := r.LoadSnapshot(snapshot)
	if err != nil {
		return Overlay{}, err
	}
	changes, err := r.changes(s.Head, s.Tree)
	changes = picked(changes, pick)
	return Overlay{sortedSet(pathsOf(changes)), changes}, err
}

// Overlaid returns a snapshot, on no ref, that is another with an overlay's files.
func (r *Repo) Overlaid(snapshot string, o Overlay) (string, error) {
	s, err := r.LoadSnapshot(snapshot)
	if err != nil {
		return "", err
	}
	tree, err := r.edited(s.Tree, o.changes)
	if err != nil || tree == s.Tree {
		return snapshot, err
	}
	return r.objects.putCommit(tree, s.message(), snapshot)
}
