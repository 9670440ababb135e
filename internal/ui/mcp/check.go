package mcp

import (
	"context"

	"github.com/ralph/ralph/internal/ops"
	proof "github.com/ralph/ralph/internal/tools/prove"
)

// message is what ralph has to say in words.
type message struct {
	Message string `json:"message,omitempty" jsonschema:"What ralph said, with any warnings."`
}

type preflightInput struct {
	startInput
	Rehearse bool `json:"rehearse,omitempty" jsonschema:"Also run each gate and give each agent CLI one tiny turn, in a scratch copy. That shows a login to work, and costs a little (--rehearse)."`
}

type checked struct {
	ops.Preflight
	message
}

func preflight(ctx context.Context, in preflightInput) (any, error) {
	p := ralph(ctx, []string{"preflight", "--format=json"}, in.flags(),
		flag("prompt", in.Prompt), flag("prompt-file", in.PromptFile), flag("branch", in.Branch),
		toggle("pr", in.PR), toggle("rehearse", in.Rehearse))
	reply := &checked{message: message{p.stderr}}
	return reply, p.decode(reply)
}

type proveInput struct {
	Base    string   `json:"base,omitempty" jsonschema:"The commit to compare with (--base). Default: where the branch left the default branch."`
	Head    string   `json:"head,omitempty" jsonschema:"The commit to judge, or 'worktree' for the files on disk (--head). Default: HEAD."`
	Spec    string   `json:"spec,omitempty" jsonschema:"A file of requirements, to list each with its tests (--spec)."`
	Allow   []string `json:"allow,omitempty" jsonschema:"Old tests whose change the user has approved: names, files or globs (--allow)."`
	Holdout string   `json:"holdout,omitempty" jsonschema:"A folder of more tests, which the change's author never saw (--holdout)."`
	Command string   `json:"command,omitempty" jsonschema:"The shell command that runs the tests (--command). Default: the project's setting, or else it is detected."`
	Runner  string   `json:"runner,omitempty" jsonschema:"The test tool behind that command, if it cannot be told, such as pytest (--runner)."`
	JUnit   string   `json:"junit,omitempty" jsonschema:"A glob of the JUnit XML files that the command writes (--junit)."`
}

type proved struct {
	proof.Verdict
	message
}

func prove(ctx context.Context, in proveInput) (any, error) {
	p := ralph(ctx, []string{"prove", "--format=json"}, flag("base", in.Base), flag("head", in.Head), flag("spec", in.Spec),
		flag("allow", in.Allow...), flag("holdout", in.Holdout), flag("command", in.Command), flag("runner", in.Runner), flag("junit", in.JUnit))
	reply := &proved{message: message{p.stderr}}
	return reply, p.decode(reply)
}
