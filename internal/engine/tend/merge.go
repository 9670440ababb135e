package tend

import (
	"fmt"

	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
)

// Prepare readies an entry's working copy for the agent of its round, by taking in
// the merge that the round asks for. It stores that through update before the
// branch moves, so it may be repeated.
func Prepare(repo *git.Repo, e stored.Entry, update func(func(*stored.Entry)) error) error {
	round := *e.Round()
	head, err := repo.Head()
	if err != nil {
		return err
	}
	known := head == round.From || round.TakesTheirs() && repo.Contains(round.Merge, head)
	if round.Draft.Commit == "" && !known && !e.Retry {
		return fmt.Errorf("its pull request needs work, but %s has changed here since ralph proved it; undo or push that, or retry to have ralph push it", e.Branch())
	}
	if round.Merge == "" {
		return nil
	}
	if round.Draft.Commit == "" {
		if round.Draft, err = draft(repo, e, head); err != nil {
			return err
		}
		from, err := beginning(repo, e, round.Draft.Commit)
		if err != nil {
			return err
		}
		if err := update(func(e *stored.Entry) {
			e.From, e.Round().Draft = from, round.Draft
			if len(round.Draft.Conflicts) > 0 {
				e.Round().Request = resolution(e.Pull, round.Draft.Conflicts)
			}
		}); err != nil {
			return err
		}
	}
	if head != round.From && repo.Contains(head, round.Draft.Commit) {
		return nil
	}
	return repo.Take(round.Draft.Commit)
}

func draft(repo *git.Repo, e stored.Entry, head string) (git.Draft, error) {
	round := e.Round()
	// What somebody has pushed over all of ralph's work replaces it, even if they rebased or took commits back.
	if round.TakesTheirs() && head == e.Pull.Head {
		return git.Draft{Commit: round.Merge}, nil
	}
	message := fmt.Sprintf("Merge %s into %s", git.ShortHash(round.Merge), e.Branch())
	return repo.DraftMerge(git.Merge{Ours: head, Theirs: round.Merge, Squashed: round.Squashed}, message)
}

// beginning returns the commit from which the work at head is to be proved. It does
// not go back over the commits of a squashed parent, which are not this entry's.
func beginning(repo *git.Repo, e stored.Entry, head string) (string, error) {
	from, err := repo.MergeBase(head, e.Round().Base)
	if from == "" || repo.Contains(e.From, from) && repo.Contains(head, e.From) {
		return e.From, err
	}
	return from, err
}
