package mcp

import (
	"context"
	"strings"

	"github.com/ralph/ralph/internal/ops"
)

type queueInput struct {
	Specs []string `json:"specs" jsonschema:"Files, or folders with requirements.md or a plan, by their paths from the project's folder. They need not be committed."`
	settings
	Auto  bool   `json:"auto,omitempty" jsonschema:"Take each question's automatic answer, and do not wait for the user (--auto)."`
	Base  string `json:"base,omitempty" jsonschema:"The branch or commit to start from (--base). Default: what is checked out."`
	After string `json:"after,omitempty" jsonschema:"The id of an entry that must be done first (--after)."`
	Stack bool   `json:"stack,omitempty" jsonschema:"Build each spec on the branch of the one before (--stack)."`
}

func addToQueue(ctx context.Context, in queueInput) (any, error) {
	p := ralph(ctx, []string{"queue", "add"}, in.flags(),
		toggle("auto", in.Auto), flag("base", in.Base), flag("after", in.After), toggle("stack", in.Stack), []string{"--"}, in.Specs)
	return message{strings.TrimSpace(p.stderr + "\n" + p.stdout)}, p.failure
}

type queued struct {
	Entries []ops.Row `json:"entries"`
	Live    bool      `json:"live" jsonschema:"Whether a process is running the queue."`
}

func (s *server) queue(context.Context, struct{}) (any, error) {
	q, err := s.caller.Queue()
	reply := queued{Entries: []ops.Row{}, Live: q.Live}
	for _, e := range q.Entries {
		reply.Entries = append(reply.Entries, e.Row())
	}
	return reply, err
}
