package step

import (
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// checkCommits finds work that is on disk, where the proof judges it, and in no commit.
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
	return nil, nil
}

// isWork leaves out a file that the user has changed too: committing it would take their work.
func (s Step) isWork(path string) bool {
	return slices.Contains(s.Run.Changed, path) && !slices.Contains(s.Run.Theirs, path) && !testfile.IsGenerated(path)
}
