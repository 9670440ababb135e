package host

import (
	"sync"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/tools/plan"
)

// objective returns the run as a turn is told of it. Where the prompt file is
// the plan that the run is working through, an item has its own task, and gets
// only what the plan says besides. So a prompt does not grow with the plan.
func (h *Host) objective(turn eventloop.StartTurn) hats.RunInfo {
	run := h.player.Loop.Run()
	if turn.Item != "" && run.PromptPath != "" && plan.TasksHaveContext(job.Context{RunDir: h.run.Dir}, h.workspace.Root, run.PromptPath) {
		run.Prompt = h.background.of(run)
	}
	return run
}

// A background spares reading the plan again at every turn. It is safe for concurrent use.
type background struct {
	mu           sync.Mutex
	prompt, text string
}

func (b *background) of(run hats.RunInfo) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.prompt != run.Prompt {
		b.prompt, b.text = run.Prompt, plan.Background(run.PromptPath, run.Prompt)
	}
	return b.text
}
