package session

import (
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
)

// FirstPrompt returns the first agent's hat and prompt, starting nothing and
// writing nothing. It supposes that any command before it succeeds in silence.
// The hat is "" if no agent is reached that way.
func FirstPrompt(w *workspace.Workspace, workflow *hats.Workflow, started eventloop.Started) (hat, prompt string, err error) {
	var player journal.Player
	pending := []journal.Record{{Input: journal.Input{Started: &started}, Setup: &journal.Setup{Sources: &workflow.Sources}}}
	for ; len(pending) > 0; pending = pending[1:] {
		pending[0].At = time.Now()
		step, err := player.Play(pending[0])
		if err != nil {
			return "", "", err
		}
		for _, effect := range step.Effects {
			switch e := effect.(type) {
			case eventloop.StartTurn:
				agent, _ := host.AgentFor(workflow, e.Hat, e.Backend, w.Root)
				return e.Hat, host.New(w, workspace.Run{ID: started.Run.ID}, &player, nil).Prompt(e, agent.Name), nil
			case eventloop.Work:
				done := &eventloop.Finished{Job: e.Info().ID, Output: "{}"}
				pending = append(pending, journal.Record{Input: journal.Input{Finished: done}})
			}
		}
	}
	return "", "", nil
}
