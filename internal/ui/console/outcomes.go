package console

import (
	"errors"
	"fmt"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
)

// Stopped says what came of a stop.
func Stopped(run ops.Run, s ops.Stopped) string {
	if s.Reason == "" {
		return fmt.Sprintf("The run stops when its running work ends (`%s` does not wait). Then: %s", command(run, "stop --now"), command(run, "run --continue"))
	}
	return fmt.Sprintf("The run has ended (%s). Next: %s", s.Reason, s.Next)
}

// Paused says what came of a pause.
func Paused(run ops.Run, already bool) string {
	if already {
		return "The run is paused already. Next: " + command(run, "resume")
	}
	return "Paused: running work goes on to its end, and no more starts. Next: " + command(run, "resume")
}

// Resumed says what came of a resume.
func Resumed(run ops.Run, r ops.Resumed) string {
	switch {
	case r.Unpaused:
		return "Resumed."
	case r.Backend != "":
		return "The wait for " + r.Backend + " is lifted."
	case r.Question != nil:
		return "The run is not paused, but a question is open. Next: " + history.AnswerCommand(*r.Question, workspace.Selector(run.ID))
	}
	return "The run is not paused."
}

// Steered says what came of guidance.
func Steered(run ops.Run, r ops.Receipt) string {
	if r.To == ops.ToNextRun {
		return "The run is over; the next one will get this guidance."
	}
	return "Every later turn will see that." + untilContinued(run, r)
}

// Answered says what came of an answer.
func Answered(run ops.Run, r ops.Receipt) string { return "Answered." + untilContinued(run, r) }

// Retried says what came of a retry.
func Retried(run ops.Run, r ops.Receipt) string {
	return "Any wait for a provider is lifted." + untilContinued(run, r)
}

// Amended says what came of an amendment.
func Amended(run ops.Run, a ops.Amended) string {
	text := "The spec is amended, from the next turn on."
	if a.Plan {
		text += " The tasks that the run has taken from it keep their checks until it opens the plan again."
	}
	return text + untilContinued(run, a.Receipt)
}

func untilContinued(run ops.Run, r ops.Receipt) string {
	if r.To == ops.ToLiveRun || run.Away() {
		return ""
	}
	if run.Queued() {
		return " " + QueueNext(run.QueueAround())
	}
	return " Next: " + command(run, "run --continue")
}

// command spells one of ralph's for a run.
func command(run ops.Run, words string) string { return "ralph " + words + workspace.Selector(run.ID) }

// WithQuestion shows the question again after an answer that does not fit it.
func WithQuestion(err error) error {
	if unfit, ok := errors.AsType[*ops.UnfitError](err); ok {
		return fmt.Errorf("%w\n%s", err, Question(unfit.Question))
	}
	return err
}
