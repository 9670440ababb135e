package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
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
	return s.detach(ctx, ops.Request{Config: in.config(), Prompt: in.Prompt, PromptFile: in.PromptFile, Branch: in.Branch, Auto: in.Auto, PR: in.PR})
}

func (s *server) resume(ctx context.Context, in continueInput) (any, error) {
	return s.detach(ctx, ops.Request{Config: in.config(), Continue: &ops.Continuation{Run: in.ID, Grants: in.Grants, Reopen: strings.TrimSpace(in.Reopen)}})
}

// detach lends the run a file and not a pipe, so that all which it said is there once it has left.
func (s *server) detach(ctx context.Context, request ops.Request) (any, error) {
	early, err := os.CreateTemp("", "ralph-mcp-")
	if err != nil {
		return nil, err
	}
	defer early.Close()
	os.Remove(early.Name())
	child, err := s.caller.Detach(ctx, request, false, ops.Streams{Out: early, Err: early})
	if err != nil {
		return nil, err
	}
	raw, _ := io.ReadAll(io.NewSectionReader(early, 0, maxLogs)) // a run that is under way is no failure
	said := strings.TrimSpace(string(raw))
	run := cmp.Or(child.Run, child.Ended)
	if run == nil {
		return nil, failure(said, fmt.Sprint("exit status ", child.Wait()))
	}
	reply := started{ID: run.ID, message: message{said}}
	if child.Run != nil {
		reply.Log = run.ConsoleLog()
	}
	return reply, nil
}
