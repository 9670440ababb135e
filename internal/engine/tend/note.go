package tend

import (
	"fmt"
	"slices"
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
	return strings.Join(append(parts, accounts(e)...), "\n\n")
}

// accounts tells of as many of the latest rounds as a comment has room for.
func accounts(e stored.Entry) (told []string) {
	room := 50_000 // of the 65,536 characters that GitHub takes
	for i, round := range slices.Backward(e.Pull.Rounds) {
		delivered := i < len(e.Pull.Rounds)-1 || round.To != "" && e.Delivered()
		account := fmt.Sprintf("**Round %d:** %s. %s", i+1, causes(round), outcome(round, delivered))
		if room -= len(account); room < 0 {
			break
		}
		told = append(told, account)
	}
	slices.Reverse(told)
	return told
}

// issueNote returns ralph's one comment on the issue that an entry came from.
func issueNote(e stored.Entry) string {
	if e.HasPull() {
		return fmt.Sprintf("ralph has opened #%d for this.", e.Pull.Number)
	}
	return needOf(e)
}

func needOf(e stored.Entry) string {
	switch {
	case e.State == stored.Failed:
		return fmt.Sprintf("**ralph has stopped, and needs a person.** Where it runs, `ralph queue show %s` says why, and `ralph queue retry %[1]s` lets it go on.", e.ID)
	case e.State == stored.Waiting:
		return fmt.Sprintf("**ralph has a question.** Where it runs, `ralph queue show %s` has it.", e.ID)
	case e.State == stored.Done && e.Pull != nil && e.Pull.Trouble != "":
		return fmt.Sprintf("**ralph could not deliver its work, and needs a person.** Where it runs, `ralph queue show %s` says why.", e.ID)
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
