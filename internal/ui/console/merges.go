package console

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
)

// Merge says what came of a merge, in whole lines.
func Merge(m ops.Merge) string {
	switch {
	case m.Queued:
		return queued(m.Parallel) + "\n"
	case m.Err != nil:
		return fmt.Sprintf("%s is not merged, and needs review: %v\n", m.Parallel.Name, m.Err)
	}
	text := fmt.Sprintf("Merged %s: %s changed.\n", m.Parallel.Branch(), phrase.Count(len(m.Paths), "file"))
	if m.Kept != nil {
		text += fmt.Sprintf("Its worktree is kept, since %v\n", m.Kept)
	}
	return text + saved(m.Saved)
}

// Removal says that a worktree is removed, in whole lines.
func Removal(r ops.Removal) string {
	return fmt.Sprintf("Removed %s and its worktree.\n%s", r.Parallel.Branch(), saved(r.Saved))
}

// Leftover says what to do next about a parallel run that is over.
func Leftover(left *ops.Leftover) string {
	merge := "ralph loops merge " + left.Name
	switch {
	case left.Merge == workspace.Merged:
		return "Next: " + left.Next
	case left.Merge == workspace.Queued, left.Merge == workspace.Merging:
		return queued(left.Parallel) + "\nNext: ralph loops list"
	case left.Entry:
		return "Next: ralph queue run, which commits and proves it"
	case left.Loose > 0:
		return fmt.Sprintf("Next: commit the %s in %s, then %s", phrase.Count(left.Loose, "changed file"), left.Top(), merge)
	case left.Merge == workspace.NeedsReview:
		return "Next: mend that, then " + merge
	case left.Commits == 0:
		return "There is nothing to merge.\nNext: ralph loops discard " + left.Name
	}
	return "Next: " + merge
}

func queued(p workspace.Parallel) string {
	return fmt.Sprintf("The checkout is busy, so %s is queued: it is merged when the run there ends.", p.Branch())
}

func saved(refs []string) string {
	if len(refs) == 0 {
		return ""
	}
	return fmt.Sprintf("What was not merged is saved on %s; to get it back: git switch -c BRANCH %s\n", strings.Join(refs, ", "), refs[len(refs)-1])
}
