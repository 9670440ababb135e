package backend

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

// chatArgs open each CLI's own interface, on the prompt that follows them.
var chatArgs = map[string][]string{
	"claude": {"--"}, "codex": {"--"}, "pi": {}, "cursor": {}, "kiro": {"chat"}, "kiro-acp": {"chat"},
	"gemini": {"--prompt-interactive"}, "qwen": {"--prompt-interactive"}, "copilot": {"--interactive"}, "opencode": {"--prompt"},
}

// Chat returns the command line that opens the agent for a person, on a prompt.
// It has no permission flag, since the person is there to be asked, and none of
// a built-in's `args`, which were written for its unattended mode.
func (a Agent) Chat(prompt string) ([]string, error) {
	c, err := a.cli()
	if err != nil {
		return nil, err
	}
	args, known := chatArgs[a.Name]
	switch _, own := a.Defined[a.Name]; {
	case a.Name == Custom && !own:
		args = append(slices.Clone(a.Args), strings.Fields(a.PromptFlag)...)
	case !known || own:
		return nil, fmt.Errorf("ralph knows no way to open %s for a person: choose another with -b, or give the command after --", a.Name)
	case a.Model != "":
		args = withModel(args, c.modelFlags[0], a.Model)
	}
	command, err := a.command(c)
	if err != nil {
		return nil, err
	}
	argv := slices.Concat(a.wrapper(), command, args, []string{prompt})
	if argv[0], err = exec.LookPath(argv[0]); err != nil {
		return nil, c.explain(slices.Concat(a.wrapper(), command)[0], err)
	}
	return argv, nil
}

// withModel puts the model after a subcommand, but before the prompt's own flag.
func withModel(args []string, flag, model string) []string {
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		return append([]string{flag, model}, args...)
	}
	return append(slices.Clone(args), flag, model)
}

// Version runs a built-in CLI, through its wrapper, to ask for its version. Any
// other program might take the flag for a prompt, so it is only looked for.
func (a Agent) Version(ctx context.Context) (string, error) {
	c, err := a.cli()
	if err != nil {
		return "", err
	}
	command, err := a.command(c)
	if err != nil {
		return "", err
	}
	argv := slices.Concat(a.wrapper(), command, []string{"--version"})
	path, err := exec.LookPath(argv[0])
	if _, own := a.Defined[a.Name]; err != nil {
		return "", c.explain(argv[0], err)
	} else if own || c.program == "" {
		return "found at " + path, nil
	}
	result := proc.Run(ctx, proc.Spec{Argv: argv, Env: a.Environ(), Timeout: time.Minute})
	said := plain.Line(result.Tail, 200)
	if !result.OK() {
		return "", fmt.Errorf("`%s --version` %s: %s", command[0], result, cmp.Or(said, "it printed nothing"))
	}
	return said, nil
}

// Environ is the environment for the agent outside a run. A wrapper may count
// on the workspace's root in it.
func (a Agent) Environ() []string {
	const root = "RALPH_WORKSPACE_ROOT"
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return isFlag(entry, nesting) || isFlag(entry, []string{root}) })
	return append(env, root+"="+a.Root)
}

// LoginCommand returns how a person logs in to the CLI, if that is known.
func (a Agent) LoginCommand() string {
	c, _ := a.cli()
	return c.login
}

// Located returns the agent's command and wrapper, so that they hold from any root.
func (a Agent) Located() (command string, wrapper []string) {
	c, _ := a.cli()
	return a.locate(cmp.Or(a.Command, c.program)), a.wrapper()
}
