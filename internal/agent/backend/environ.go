package backend

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/secret"
)

// nesting is what an agent that started ralph leaves in the environment. A CLI
// that found it would refuse to start, or take itself for that agent's child.
var nesting = []string{"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "GEMINI_CLI"}

// commandLimits tell claude and opencode, in milliseconds, when to end a shell
// command. Every backend gets them, since any program may wrap those two.
var commandLimits = []string{"BASH_DEFAULT_TIMEOUT_MS", "BASH_MAX_TIMEOUT_MS", "OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS"}

// commandLimit is how long one of the agent's commands may take. A CLI is silent
// meanwhile, so it had better end one that hangs before ralph ends the whole turn.
func (r Request) commandLimit() time.Duration {
	const unlimited = 24 * time.Hour
	return min(cmp.Or(r.Timeout, unlimited), cmp.Or(r.IdleTimeout-r.IdleTimeout/30, unlimited), unlimited)
}

func (r Request) environ(c cli) environ {
	defaults := slices.Clone(c.env)
	for _, name := range commandLimits {
		defaults = append(defaults, fmt.Sprintf("%s=%d", name, r.commandLimit().Milliseconds()))
	}
	env := slices.DeleteFunc(append(defaults, r.Env...), func(entry string) bool { return isFlag(entry, nesting) })
	env = append(env, secret.Environ(r.Defined[r.Name].Env, os.Getenv)...)
	if dir, err := filepath.Abs(r.Dir); err == nil {
		env = append(env, "PWD="+dir) // opencode works there, wherever it was started
	}
	return env
}

// environ is a list of NAME=value in which the last of a name wins.
type environ []string

func (e environ) get(name string) string { return proc.Getenv(e, name) }

// turnVariables are ralph's own even when an outer run had the same values.
var turnVariables = []string{
	"RALPH_BIN", "RALPH_WORKSPACE_ROOT", "RALPH_HAT", "RALPH_HAT_TURN", "RALPH_ITERATION",
	"RALPH_ITEM", "RALPH_EVENTS_FILE", "RALPH_CONTRACT", "RALPH_JOB_ROOT",
}

// setByRalph leaves out a user's own RALPH_ variables, which may be secrets.
func (e environ) setByRalph() (names []string) {
	for _, entry := range e {
		name, value, _ := strings.Cut(entry, "=")
		ours := slices.Contains(turnVariables, name) || strings.HasPrefix(name, "RALPH_") && value != os.Getenv(name)
		identifier := strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
		if ours && identifier && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
