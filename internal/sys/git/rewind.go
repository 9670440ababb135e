package git

// Rewound is the result of a rewind.
type Rewound struct {
	Restored
	// Paths lists the files that were put back.
	Paths []string
	// Saved is the state before. Its Commit is on the ref, with all the files.
	Saved Snapshot
	// MovedHead reports that the branch went back too, from Saved.Head.
	MovedHead bool
}

// Rewind saves the files, the index and HEAD on a ref under refs/ralph/, then puts back to a
// snapshot the files that pick accepts, and those of the later commits. If the snapshot's branch
// is still checked out, it goes back too, and what was staged at the paths concerned is unstaged.
func (r *Repo) Rewind(snapshot, ref string, pick func(path string) bool) (result Rewound, err error) {
	target, err := r.LoadSnapshot(snapshot)
	if err != nil {
		return result, err
	}
	err = r.changing(func() (err error) {
		if result.Saved, err = r.Capture(snapshot); err != nil {
			return err
		}
		now := result.Saved
		if err := r.saveAll(now, ref, "ralph: before a rewind"); err != nil {
			return err
		}
		committed, err := r.ChangedPaths(target.Head, now.Head)
		if err != nil {
			return err
		}
		inCommits := newPathSet(committed)
		result.Paths, result.Restored, err = r.restore(target, now, func(path string) bool { return pick(path) || inCommits[path] })
		if err != nil || now.Branch != target.Branch {
			return err
		}
		if err := r.matchIndex(target.Head, sortedSet(result.Paths, committed)); err != nil || now.Head == target.Head {
			return err
		}
		result.MovedHead = true
		return r.moveHead(now.Head, target.Head, "ralph: rewind")
	})
	return result, err
}

// saveAll puts the files of a snapshot on a ref. The commit's first parent
// holds the index, and that one's parent is HEAD.
func (r *Repo) saveAll(now Snapshot, ref, message string, alsoKeep ...string) error {
	index, err := r.commitStaged(now.Head)
	if err != nil {
		return err
	}
	tree, err := r.restorable(now)
	if err != nil {
		return err
	}
	return r.saveOn(ref, tree, message, append([]string{index, now.Commit}, alsoKeep...)...)
}
