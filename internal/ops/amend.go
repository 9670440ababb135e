package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/tools/plan"
	"github.com/ralph/ralph/internal/view/history"
)

// An Amendment is a run's whole new spec: a text, or a file that holds it. With
// neither, it is the run's own prompt file as that is now.
type Amendment struct {
	Prompt     string `json:"prompt,omitempty"`
	PromptFile string `json:"prompt_file,omitempty"`
}

// Amended is what came of an amendment.
type Amended struct {
	Receipt
	// Plan reports that the spec is a plan from which the run has taken its tasks already.
	Plan bool
}

// Amend changes the spec of a run that is live, or that is to be continued.
func (r Run) Amend(ctx context.Context, a Amendment) (Amended, error) {
	if err := r.permit("amend a run's spec"); err != nil {
		return Amended{}, err
	}
	past, err := r.load(nil)
	if err != nil {
		return Amended{}, err
	}
	if isOver(past.Loop) {
		return Amended{}, errors.New("the run is over; edit the spec, and start another with `ralph run`")
	}
	old := r.latestObjective(past)
	text, err := r.amendedText(past.Loop.Workflow(), old, a)
	if err != nil {
		return Amended{}, err
	}
	// The run is told first, so that it does not take the file's change for an agent's.
	err = r.send(ctx, journal.Input{Amended: &eventloop.Amended{Prompt: text, Guidance: describeAmendment(old.Prompt, text)}})
	if err != nil || old.PromptPath == "" {
		return Amended{Receipt: receiptFrom(past)}, err
	}
	file := r.Workspace.Path(old.PromptPath)
	if there, _ := os.ReadFile(file); !terms.SameWords(files.Decode(there), text) {
		err = files.Replace(file, []byte(text), 0o644)
	}
	plans, _, _ := plan.AcceptedFiles(job.Context{RunDir: r.Dir}, r.Workspace.Root)
	return Amended{receiptFrom(past), slices.Contains(plans, file)}, err
}

// latestObjective takes in the amendments that wait for a stopped run.
func (r Run) latestObjective(past *history.Run) hats.RunInfo {
	objective := past.Loop.Run()
	for _, m := range r.Inbox().Messages() {
		if m.Amended != nil {
			objective.Prompt = m.Amended.Prompt
		}
	}
	return objective
}

// amendedText returns the new spec, unless it is not new or would replace edits of the prompt file.
func (r Run) amendedText(workflow *hats.Workflow, old hats.RunInfo, a Amendment) (string, error) {
	file, err := r.amendmentFile(old.PromptPath, a)
	if err != nil {
		return "", err
	}
	amended, err := session.Objective(r.Workspace, workflow, a.Prompt, file)
	if err != nil {
		return "", err
	}
	if terms.SameWords(amended.Prompt, old.Prompt) {
		return "", errors.New("the run has that spec already; edit it first, or name the new one with -P FILE")
	}
	content, err := os.ReadFile(r.Workspace.Path(old.PromptPath))
	if there := files.Decode(content); err == nil && !terms.SameWords(there, amended.Prompt) && !terms.SameWords(there, old.Prompt) {
		return "", fmt.Errorf("%s has edits that %s would replace; make your changes there, and run `ralph amend` alone", old.PromptPath, a.PromptFile)
	}
	return amended.Prompt, nil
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
		others := map[string]bool{"": true}
		for line := range strings.Lines(against) {
			others[terms.Words(line)] = true
		}
		var lines []string
		for line := range strings.SplitSeq(of, "\n") {
			if !others[terms.Words(line)] {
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
