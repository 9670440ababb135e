package git

import (
	"cmp"
	"slices"
	"strings"
)

// A Span is a time in which only the user changed the tree, as the snapshots at its ends.
type Span struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// A start is where a piece of work would have begun, had the user done first all
// that they did meanwhile. What differs from it is the work's alone.
type start struct {
	Snapshot
	// headTree is what HEAD would have held.
	headTree string
	// tangled lists the paths in which the user's changes and the work's could
	// not be parted. They are as the user left them.
	tangled []string
}

func (r *Repo) startOf(w Work) (s start, err error) {
	if s.Snapshot, err = r.LoadSnapshot(w.Base); err != nil {
		return s, err
	}
	s.headTree = s.Head
	for _, span := range w.Meanwhile {
		if err := r.carry(&s, span); err != nil {
			return s, err
		}
	}
	if len(w.Meanwhile) > 0 {
		s.Commit, err = r.objects.putCommit(s.Tree, s.message())
	}
	return s, err
}

func (r *Repo) carry(s *start, span Span) error {
	from, fromErr := r.LoadSnapshot(span.From)
	to, toErr := r.LoadSnapshot(span.To)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	committed, committedErr := r.changes(from.Head, to.Head)
	edits, editsErr := r.changes(from.Tree, to.Tree)
	worked, workedErr := r.changes(s.Tree, from.Tree)
	workCommitted, err := r.changes(s.headTree, from.Head)
	if err := cmp.Or(committedErr, editsErr, workedErr, err); err != nil {
		return err
	}
	// Whoever commits a file makes theirs what the work had left uncommitted in it.
	theirs, ours := newPathSet(pathsOf(committed)), newPathSet(pathsOf(workCommitted))
	adopts := func(path string) bool { return theirs[path] && !ours[path] }
	edits = slices.Concat(picked(worked, adopts), edits)
	worked = picked(worked, func(path string) bool { return !adopts(path) })

	if from.rules != to.rules {
		s.rules = to.rules
	}
	s.vault = cmp.Or(to.vault, s.vault)
	if s.Tree, err = r.edited(s.Tree, r.withoutEarlier(worked, edits, &s.tangled)); err == nil {
		s.headTree, err = r.edited(s.headTree, r.withoutEarlier(workCommitted, committed, &s.tangled))
	}
	return err
}

// withoutEarlier takes earlier changes out of what later ones lead to, and adds to
// tangled the paths where it cannot.
func (r *Repo) withoutEarlier(earlier, later []change, tangled *[]string) []change {
	original := map[string]entry{}
	for _, c := range earlier {
		original[c.path] = c.from
	}
	for i, c := range later {
		if old, both := original[c.path]; both && old != c.to {
			if merged, ok := r.mergeFile(conflict{base: c.from, ours: old, theirs: c.to}); ok {
				later[i].to = merged
			} else {
				*tangled = sortedSet(*tangled, []string{c.path})
			}
		}
	}
	return later
}

// mergeFile joins two edits of a file. It fails if both changed one line, or
// there are no lines to go by.
func (r *Repo) mergeFile(c conflict) (merged entry, ok bool) {
	for _, side := range []entry{c.base, c.ours, c.theirs} {
		if !strings.HasPrefix(side.mode, "100") {
			return merged, false
		}
	}
	text, ok, err := r.joinEdits(c)
	if !ok || err != nil || strings.Contains(text, "\x00") {
		return merged, false
	}
	if merged.mode = c.theirs.mode; c.theirs.mode == c.base.mode {
		merged.mode = c.ours.mode
	}
	merged.id, err = r.objects.put("blob", []byte(text))
	return merged, err == nil
}
