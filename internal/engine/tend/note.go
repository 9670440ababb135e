package tend

import (
	"fmt"
	"strings"

	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/view/report"
)

// pullNote returns ralph's one comment on a pull request, or "" if there is nothing to say.
// An entry's reason may hold raw output, so it is never quoted.
func pullNote(e stored.Entry) string {
	var parts []string
	if need := needOf(e); need != "" {
		parts = append(parts, need)
	}
	for _, remark := range e.Pull.Remarks {
		parts = append(parts, report.Quote(remark))
	}
	for i, round := range e.Pull.Rounds {
		delivered := i < len(e.Pull.Rounds)-1 || round.To != "" && e.Proof != nil && e.Proof.Head == e.Pull.Head
		parts = append(parts, fmt.Sprintf("**Round %d:** %s. %s", i+1, causes(round), outcome(round, delivered)))
	}
	return strings.Join(parts, "\n\n")
}

// issueNote returns ralph's one comment on the issue that an entry came from.
func issueNote(e stored.Entry) string {
	switch need := needOf(e); {
	case e.Pull != nil && e.Pull.Number != 0:
		return fmt.Sprintf("ralph has opened #%d for this.", e.Pull.Number)
	case need != "":
		return need
	}
	return ""
}

func needOf(e stored.Entry) string {
	switch e.State {
	case stored.Failed:
		return fmt.Sprintf("**ralph has stopped, and needs a person.** Where it runs, `ralph queue show %s` says why, and `ralph queue retry %[1]s` lets it go on.", e.ID)
	case stored.Waiting:
		return fmt.Sprintf("**ralph has a question.** Where it runs, `ralph queue show %s` has it.", e.ID)
	}
	return ""
}

func causes(round stored.Round) string {
	var all []string
	for _, cause := range round.Causes {
		text := report.Quote(cause.Text)
		if cause.URL != "" {
			text = "[" + text + "](<" + cause.URL + ">)"
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func outcome(round stored.Round, delivered bool) string {
	text := "Nothing was changed."
	switch {
	case !delivered:
		return "This is not done yet."
	case round.To != round.From:
		text = "The branch is now at " + git.ShortHash(round.To) + ", and its status has the proof."
	}
	for line := range strings.Lines(round.Reply) {
		if line = strings.TrimSpace(line); line != "" {
			text += "\n\n> " + report.Quote(line)
		}
	}
	return text
}
