package history

import (
	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
)

// A Response is what a run made of a request to change its work.
type Response struct {
	// Heard reports that the run was reopened with it.
	Heard bool
	// Reply is the message with which it then completed. A command's output is none.
	Reply string
}

// ResponseTo looks for a request in a run's journal.
func ResponseTo(run workspace.Run, request string) (r Response, _ error) {
	var player journal.Player
	completed := false
	_, err := player.Replay(run.Journal(), func(step journal.Step) {
		r.Heard = r.Heard || step.Resumed != nil && step.Resumed.Reopen == request
		if !r.Heard || completed {
			return
		}
		workflow := player.Loop.Workflow()
		for _, effect := range step.Effects {
			if e, ok := effect.(eventloop.Published); ok && e.Topic == workflow.Loop.CompletionPromise && speaks(workflow.Hat(e.Source)) {
				r.Reply = e.Payload.Summary()
			}
		}
		ending := player.Loop.Status().Ending
		completed = ending != nil && ending.Reason.Final()
	})
	return r, err
}

// speaks reports a hat whose payload was written for people.
func speaks(h *hats.Hat) bool {
	return h != nil && (h.Agent != nil || h.Publish != nil && h.Publish.Payload != nil)
}
