package mcp

import (
	"context"
	"strings"

	"github.com/ralph/ralph/internal/ops"
)

type startInput struct {
	Prompt     string `json:"prompt,omitempty" jsonschema:"What is to be done, in full: the run's agent sees nothing of your conversation (-p)."`
	PromptFile string `json:"prompt_file,omitempty" jsonschema:"In place of prompt, a spec or a plan, by its path from the project's folder (-P). With neither, the project's own is used, such as PROMPT.md."`
	Branch     string `json:"branch,omitempty" jsonschema:"The branch to work on, which is made if need be (--branch). Default: the current one."`
	settings
	Auto *bool `json:"auto,omitempty" jsonschema:"Take each question's automatic answer, and do not wait for the user (--auto)."`
	PR   bool  `json:"pr,omitempty" jsonschema:"Work on a new branch from the remote's, and at the end push it and open a pull request (--pr)."`
}

type continueInput struct {
	which
	settings
	Grants map[string]int `json:"grants,omitempty" jsonschema:"More activations for hats that have used theirs up, by the hat's name (--grant HAT=N)."`
	Reopen string         `json:"reopen,omitempty" jsonschema:"For a run that has completed, what to change in its work (--reopen with -p)."`
}

type started struct {
	ID  string `json:"id"`
	Log string `json:"log,omitempty" jsonschema:"The file that the run prints to. A run that has ended already has none."`
	message
}

func (s *server) start(ctx context.Context, in startInput) (any, error) {
	return s.launch(ctx, ops.Request{Config: in.config(), Prompt: in.Prompt, PromptFile: in.PromptFile, Branch: in.Branch, Auto: in.Auto, PR: in.PR})
}

func (s *server) resume(ctx context.Context, in continueInput) (any, error) {
	return s.launch(ctx, ops.Request{Config: in.config(), Continue: &ops.Continuation{Run: in.ID, Grants: in.Grants, Reopen: strings.TrimSpace(in.Reopen)}})
}

func (s *server) launch(ctx context.Context, request ops.Request) (any, error) {
	launched, err := s.caller.Launch(ctx, request)
	if err != nil {
		return nil, err
	}
	reply := started{ID: launched.Run.ID, message: message{launched.Said}}
	if !launched.Ended {
		reply.Log = launched.Run.ConsoleLog()
	}
	return reply, nil
}
