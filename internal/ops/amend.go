package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

// An Amendment is a run's whole new spec: a text, or a file that holds it. With
// neither, it is the run's own prompt file as that is now.
type Amendment struct {
	Prompt     string `json:"prompt,omitempty"`
	PromptFile string `json:"prompt_file,omitempty"`
}

// Amend changes the spec of a run that is live, or that is to be continued.
func (r Run) Amend(ctx context.Context, a Amendment) (Receipt, error) {
	if err := r.permit("amend a run's spec"); err != nil {
		return Receipt{}, err
	}
	past, err := r.load(nil)
	if err != nil {
		return Receipt{}, err
	}
	if isOver(past.Loop) {
		return Receipt{}, errors.New("the run is over; edit the spec, and start another with `ralph run`")
	}
	old := past.Loop.Run()
	for _, m := range r.Inbox().Messages() {
		if m.Amended != nil {
			old.Prompt = m.Amended.Prompt
		}
	}
	text, stale, err := r.amendedText(past, old.Prompt, a)
	if err != nil {
		return Receipt{}, err
	}
	// The run is told first, so that it does not take the file's change for an agent's.
	err = r.send(ctx, journal.Input{Amended: &eventloop.Amended{Prompt: text, Guidance: describeAmendment(old.Prompt, text)}})
	if err == nil && stale {
		err = files.Replace(r.Workspace.Path(old.PromptPath), []byte(text), 0o644)
	}
	return receiptFrom(past), err
}

// amendedText returns the new spec, and whether the run's prompt file has yet to be given it.
func (r Run) amendedText(past *history.Run, old string, a Amendment) (text string, stale bool, _ error) {
	own := past.Loop.Run().PromptPath
	file, err := r.amendmentFile(own, a)
	if err != nil {
		return "", false, err
	}
	objective, err := session.Objective(r.Workspace, past.Loop.Workflow(), a.Prompt, file)
	if err != nil {
		return "", false, err
	}
	if text = objective.Prompt; terms.SameWords(text, old) {
		return "", false, errors.New("the run has that spec already; edit it first, or name the new one with -P FILE")
	}
	if own == "" {
		return text, false, nil
	}
	there, err := session.Objective(r.Workspace, past.Loop.Workflow(), "", own)
	if stale = there.Prompt != text; err == nil && stale && !terms.SameWords(there.Prompt, old) {
		return "", false, fmt.Errorf("%s has edits that %s would replace; make your changes there, and run `ralph amend` alone", own, a.PromptFile)
	}
	return text, stale, nil
}

func (r Run) amendmentFile(own string, a Amendment) (string, error) {
	switch {
	case a.Prompt != "" && a.PromptFile != "":
		return "", errors.New("give a prompt or a prompt file, not both")
	case a.Prompt != "" && own != "":
		return "", fmt.Errorf("the run's spec is %s; edit it and run `ralph amend`, or give advice with `ralph emit %s TEXT`", own, eventloop.TopicGuidance)
	case a.PromptFile != "":
		return files.From(r.caller.Dir, a.PromptFile), nil
	case a.Prompt == "" && own == "":
		return "", errors.New("the run has no prompt file; give the whole new prompt with -p TEXT or -P FILE")
	}
	return own, nil
}

// describeAmendment tells the agents which lines are gone and which are new.
func describeAmendment(old, text string) string {
	const mostLines, width = 20, 200
	words := []string{"The spec was amended, and the objective is now its new text. Bring your plan, and any work that is done, in line with it."}
	list := func(title, of, against string) {
		others := strings.Split(against, "\n")
		var lines []string
		for line := range strings.SplitSeq(of, "\n") {
			if strings.TrimSpace(line) != "" && !slices.ContainsFunc(others, func(other string) bool { return terms.SameWords(line, other) }) {
				lines = append(lines, plain.Line(line, width))
			}
		}
		if len(lines) > 0 {
			words = append(words, title+"\n    "+strings.Join(phrase.Few(lines, mostLines), "\n    "))
		}
	}
	list("No longer there:", old, text)
	list("New:", text, old)
	return strings.Join(words, "\n  ")
}
