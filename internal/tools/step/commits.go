package step

import (
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// checkCommits finds where the commits differ from the work on disk, which is what the proof judges.
func (s Step) checkCommits() (*prove.Problem, error) {
	if !s.Committed {
		return nil, nil
	}
	papers, err := s.Repo.Globs(s.Exclude)
	if err != nil {
		return nil, err
	}
	paths, err := s.Repo.Uncommitted()
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, papers.Match)
	if loose := lists.Filter(paths, s.isWork); len(loose) > 0 {
		return &prove.Problem{
			Kind: prove.Uncommitted, File: loose[0], Message: "the work is not committed: " + phrase.Paths(loose),
			Cure: "commit these files by name, or remove or ignore those that are no part of the work",
		}, nil
	}
	undone, err := s.undone(paths)
	if err != nil || len(undone) == 0 {
		return nil, err
	}
	return &prove.Problem{
		Kind: prove.Uncommitted, File: undone[0], Message: "the commits still hold a change that was undone: " + phrase.Paths(undone),
		Cure: "commit these files by name, as they are now",
	}, nil
}

// isWork leaves out a file that the user has changed too: committing it would take their work.
func (s Step) isWork(path string) bool {
	return slices.Contains(s.Run.Changed, path) && !slices.Contains(s.Run.Theirs, path) && !testfile.IsGenerated(path)
}

// undone picks the files that the commits change, and that are on disk as they were
// at the start. An agent's change to the spec or the gates leaves them so.
func (s Step) undone(uncommitted []string) ([]string, error) {
	if len(uncommitted) == 0 {
		return nil, nil
	}
	snapshot, commit := s.Start()
	now, err := s.Repo.Capture("")
	if err != nil {
		return nil, err
	}
	inCommits, err := s.Repo.ChangedPaths(commit, now.Head)
	if err != nil {
		return nil, err
	}
	onDisk, err := s.Repo.ChangedPaths(snapshot, now.Tree)
	return lists.Filter(uncommitted, func(path string) bool { return slices.Contains(inCommits, path) && !slices.Contains(onDisk, path) }), err
}
