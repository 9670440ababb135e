package hooks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/text/secret"
)

// A call is one hook at one phase.
type call struct {
	*Hooks
	hook   hats.Hook
	phase  string
	moment moment
	submit func(journal.Record)
}

// settle runs the hook, deals with a failure, and reports whether to go on.
func (c call) settle(ctx context.Context) bool {
	ran := c.try(ctx)
	if c.hook.OnError == "suspend" {
		ran = c.suspend(ctx, ran)
	}
	if ran == nil || ctx.Err() != nil {
		return false
	}
	if ran.Failure != "" && c.hook.OnError != "warn" {
		c.block(ran)
		return false
	}
	record := journal.Record{Hook: ran}
	if ran.Failure != "" {
		record.Notices = []string{ran.Failure}
	}
	c.remember(ran)
	c.submit(record)
	return true
}

// block stops the run for the hook's failure.
func (c call) block(failed *journal.Hook) {
	if c.halted.Load() {
		c.late = errors.Join(c.late, errors.New(failed.Failure))
	}
	stop := &eventloop.Stop{Ending: eventloop.Ending{Reason: eventloop.Failed, Detail: failed.Failure}}
	c.submit(journal.Record{Input: journal.Input{Stop: stop}, Hook: failed})
}

// try runs the hook's command once.
func (c call) try(ctx context.Context) *journal.Hook {
	ran := &journal.Hook{Phase: c.phase, Name: c.hook.Name}
	stdout, stderr := &plain.Ends{Head: c.hook.MaxOutputBytes}, &plain.Ends{Head: c.hook.MaxOutputBytes}
	err := c.execute(ctx, stdout, stderr)
	if err == nil && c.hook.Mutate {
		ran.Metadata, err = metadataIn(stdout)
	}
	if err != nil {
		ran.Failure = fmt.Sprintf("the hook %s (%s) %v", c.hook.Name, c.phase, err) + paragraph(stdout) + paragraph(stderr)
	}
	return ran
}

func (c call) execute(ctx context.Context, stdout, stderr *plain.Ends) error {
	stdin, err := c.payload()
	if err != nil {
		return fmt.Errorf("could not start: %w", err)
	}
	result := proc.Run(ctx, proc.Spec{
		Argv: c.hook.Command, Dir: c.workspace.Path(c.hook.Dir), Env: c.environment(), Stdin: stdin,
		Stdout: stdout, Stderr: stderr, Timeout: c.hook.Timeout, RecordDir: c.workspace.ProcessDir(),
	})
	if !result.OK() {
		return errors.New(result.String())
	}
	return nil
}

func (c call) environment() []string {
	const messageWidth = 400
	self, _ := os.Executable()
	env := append(workcopy.Environ(c.workspace.Root, append(jobenv.Inherited(), jobenv.WithheldTokens()...)),
		"RALPH_BIN="+self, "RALPH_WORKSPACE_ROOT="+c.workspace.Root, "RALPH_LOOP_ID="+c.run.ID,
		"RALPH_HOOK_PHASE="+c.phase, "RALPH_HOOK_MESSAGE="+plain.Line(c.moment.message, messageWidth))
	return append(env, secret.Environ(c.hook.Env, os.Getenv)...)
}

// metadataIn reads the output of a hook that has `mutate`.
func metadataIn(stdout *plain.Ends) (json.RawMessage, error) {
	if stdout.Lost() > 0 {
		return nil, fmt.Errorf("printed more than max_output_bytes, which is %d", stdout.Head)
	}
	var fields map[string]json.RawMessage
	err := json.Unmarshal([]byte(charset.Decode(stdout.Start())), &fields)
	if err != nil || len(fields) != 1 || !bytes.HasPrefix(fields["metadata"], []byte("{")) {
		return nil, errors.New(`has mutate on, so it must print {"metadata": {…}} and nothing else`)
	}
	return fields["metadata"], nil
}

// paragraph returns the text on lines of its own, if there is any.
func paragraph(output *plain.Ends) string {
	text := strings.TrimSpace(plain.Text(charset.Decode(output.Start())))
	if output.Lost() > 0 {
		text += fmt.Sprintf("… (cut at %d bytes)", output.Head)
	}
	if text == "" {
		return ""
	}
	return "\n" + text
}
