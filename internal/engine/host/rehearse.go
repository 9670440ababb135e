package host

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/store/workspace"
)

// Rehearse starts an agent just as a run would, but on a prompt of the
// caller's, and returns what it emitted. Nothing is journalled.
func Rehearse(ctx context.Context, w *workspace.Workspace, env *jobenv.Env, workflow *hats.Workflow,
	turn eventloop.StartTurn, prompt string, timeout time.Duration,
) (stream.TurnResult, []eventloop.Event, error) {
	h := New(w, env.Run, &journal.Player{Loop: eventloop.New(workflow)}, nil)
	h.env = env
	request, contract, err := h.request(turn)
	if err != nil {
		return stream.TurnResult{}, nil, err
	}
	// A read-only hat's backend must still show that it works.
	request.DisallowedTools, request.Timeout = nil, timeout
	box, err := outbox.Open(h.outboxPath(turn), contract)
	if err := errors.Join(err, os.WriteFile(request.PromptFile, []byte(prompt), 0o600)); err != nil {
		return stream.TurnResult{}, nil, err
	}
	result, err := backend.Run(ctx, request, func(stream.Record) {})
	sent, _ := box.Collect() // what is malformed was not emitted
	return result, sent.Events, errors.Join(err, ctx.Err())
}
