package git

import (
	"fmt"
	"slices"
)

// A Snapshot is a working tree at one moment: the tracked and untracked files,
// those of submodules too, byte for byte as they were on disk.
type Snapshot struct {
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	// Head is "" before the first commit, and Branch when HEAD is detached.
	Head   string `json:"head,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Changed lists what differs from the snapshot before, judged by the
	// ignore rules of that one. It is sorted, and empty for the first.
	Changed []string `json:"changed,omitempty"`
	// Hidden is the part of Changed that is not in Tree: new files and whole
	// folders that are ignored only by rules that are just as new.
	Hidden []string `json:"hidden,omitempty"`
	// Large lists the files just read whose size keeps them out of git.
	Large []string `json:"-"`

	// rules is a tree of the ignore rules in force.
	rules string
	// vault leads from the common git directory to the copies that its stand-ins name.
	vault string
}

const snapshotSubject, rulesSubject = "ralph snapshot", "ralph ignore rules"

func (s Snapshot) message() string {
	return fmt.Sprintf("%s\n\nhead=%s\nbranch=%s\nrules=%s\nvault=%s", snapshotSubject, s.Head, s.Branch, s.rules, s.vault)
}

// Touches reports whether any change is at or below one of the paths.
func (s Snapshot) Touches(paths []string) bool {
	return len(s.Changed) > 0 && slices.ContainsFunc(s.Changed, newPathSet(paths).covers)
}

// LoadSnapshot reads a snapshot back from its commit, without Changed and Hidden.
func (r *Repo) LoadSnapshot(commit string) (Snapshot, error) {
	text, err := r.git("cat-file", "commit", commit).output()
	if err != nil {
		return Snapshot{}, fmt.Errorf("reading the snapshot %s: %w", commit, err)
	}
	s, is := parseCommit([]byte(text)).snapshot()
	if !is {
		return Snapshot{}, fmt.Errorf("%s is not a snapshot", commit)
	}
	s.Commit = commit
	return s, nil
}

// Capture takes one snapshot, on no ref. It lists the whole tree, so for a series
// use a Snapshotter. Previous is a snapshot's commit, or "".
func (r *Repo) Capture(previous string) (Snapshot, error) {
	return r.capture(SnapshotOptions{Previous: previous}, "")
}

// CaptureOn is Capture("") for a tree that is needed later, and so goes on a ref.
// What git ignored at the snapshot base stays out of git. Both may be "".
func (r *Repo) CaptureOn(ref, base string) (Snapshot, error) {
	return r.capture(SnapshotOptions{Ref: ref}, base)
}

func (r *Repo) capture(options SnapshotOptions, base string) (Snapshot, error) {
	snapshotter, err := r.NewSnapshotter(options)
	if err != nil {
		return Snapshot{}, err
	}
	defer snapshotter.Close()
	if base != "" {
		// If the user has pruned the run's refs, today's rules are all that there is.
		then, _ := r.LoadSnapshot(base)
		snapshotter.last.rules = then.rules
	}
	return snapshotter.Take()
}
