package backend

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestGeminisShellKeepsRalphsVariablesInGitHubActions(t *testing.T) {
	testkit.Need(t, "bash")
	t.Setenv("RALPH_TOKEN", "the user's")
	// Like gemini, this keeps only PATH and its own prefix.
	r := fake(t, "gemini", `for name in $(env | sed -n 's/^\(RALPH_[A-Z_]*\)=.*/\1/p'); do unset "$name"; done; GEMINI_CLI=1 bash -c env >env`)
	r.Env = append(r.Env, "GITHUB_SHA=1", "RALPH_ITEM=a '$b", "RALPH_WAVE_ID=7", "RALPH_TOKEN=the user's")
	mustRun(t.Context(), t, r, nil)
	env := "\n" + r.file("env")
	for _, want := range []string{"RALPH_ITEM=a '$b\n", "RALPH_WAVE_ID=7\n", "RALPH_LINEAGE=", r.Env[0] + "\n"} {
		if !strings.Contains(env, "\n"+want) {
			t.Errorf("no %q in%s", want, env)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(r.Dir, "gemini-*")); strings.Contains(env, "RALPH_TOKEN") || len(left) > 0 {
		t.Errorf("left %q, and passed on%s", left, env)
	}
}

func TestGeminisShellHasGitsHooks(t *testing.T) {
	testkit.Need(t, "bash")
	for permissions, want := range map[string]string{bypass: "mine\n3\n", none: "\n3\n"} {
		// gemini's own setting follows the user's.
		r := fake(t, "gemini", `export GEMINI_CLI=1 GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=mine GIT_CONFIG_KEY_1=core.hooksPath GIT_CONFIG_VALUE_1=
			{ bash -c 'git config core.hooksPath; exit 3'; echo $?; } | cat >said`)
		r.Permissions = permissions
		if mustRun(t.Context(), t, r, nil); r.file("said") != want {
			t.Errorf("%s: said %q, want %q", permissions, r.file("said"), want)
		}
	}
}

func TestAWrapperInBashKeepsTheStandInOnGeminisPath(t *testing.T) {
	testkit.Need(t, "bash")
	r := fake(t, "gemini", `command -v bash >found`)
	r.Wrapper, r.Env = []string{"bash", "-c", `exec "$@"`, "bash"}, append(r.Env, "GEMINI_CLI=1") // as when gemini started ralph
	if mustRun(t.Context(), t, r, nil); !strings.HasPrefix(r.file("found"), r.Dir) {
		t.Errorf("found %q", r.file("found"))
	}
}

func TestCodexsShellGetsRalphsVariablesAndNoneOfTheUsers(t *testing.T) {
	t.Setenv("RALPH_TOKEN", "hush")
	r := fake(t, "codex", `printf '%s\n' "$@" >args; env -i PATH="$PATH" ralph printenv RALPH_ITEM RALPH_TOKEN >seen`)
	r.Env = append(r.Env, "RALPH_BIN=env", `RALPH_ITEM=a '$b"`, "RALPH_TOKEN=hush")
	mustRun(t.Context(), t, r, nil)
	if args := r.file("args"); !strings.Contains(args, "-c\nshell_environment_policy.set.RALPH_ITEM=\"a '$b\\\"\"\n") || strings.Contains(args, "hush") {
		t.Errorf("arguments:\n%s", args)
	}
	if seen := r.file("seen"); seen != `a '$b"`+"\n" {
		t.Errorf("from an empty environment, ralph saw %q", seen)
	}
}

func TestACommandMayTakeNearlyAsLongAsATurnMayBeSilent(t *testing.T) {
	for _, c := range []struct {
		timeout, idle time.Duration
		own, want     string
	}{
		{2 * time.Hour, 30 * time.Minute, "", "1740000"},
		{2 * time.Hour, 0, "", "7200000"},
		{time.Minute, time.Hour, "", "60000"},
		{0, 0, "", "86400000"},
		{time.Hour, time.Hour, "5", "5"},
	} {
		for _, name := range commandLimits {
			r := Request{Timeout: c.timeout, IdleTimeout: c.idle}
			if c.own != "" {
				r.Env = []string{name + "=" + c.own}
			}
			if got := r.environ(cli{}).get(name); got != c.want {
				t.Errorf("%+v: %s=%s", c, name, got)
			}
		}
	}
}

func TestWhatClaudeIsGivenOfTheBudget(t *testing.T) {
	for _, c := range []struct {
		left      float64
		own, want string
	}{
		{0, "", ""},
		{0.25, "", "--max-budget-usd 0.25"},
		{1e-9, "", "--max-budget-usd 0.000001"},
		{2, "--max-budget-usd=1", "--max-budget-usd=1"},
		{2, "--max-budget-usd 5", "--max-budget-usd 5 --max-budget-usd 2"},
	} {
		r := fake(t, "claude", "")
		r.BudgetUSD, r.Args, r.Permissions = c.left, strings.Fields(c.own), none
		in, err := r.invocation()
		if _, got, _ := strings.Cut(strings.Join(in.argv, " "), "--verbose"); err != nil || strings.TrimSpace(got) != c.want {
			t.Errorf("%+v: %q, %v", c, got, err)
		}
	}
}

func TestADefinitionThatPrintsAsClaudeIsTreatedAsClaude(t *testing.T) {
	for command, want := range map[string]string{"/opt/claude": "/opt/claude --max-budget-usd 1", "/opt/wrapped": "/opt/wrapped"} {
		r := fake(t, "mine", "")
		r.Command, r.BudgetUSD = "", 1
		r.Defined = map[string]hats.BackendDef{"mine": {Command: command, Output: "claude", PromptMode: byStdin}}
		in, err := r.invocation()
		if err != nil || strings.Join(in.argv, " ") != want || in.environ.get("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS") != "1" {
			t.Errorf("%q in %q, %v", in.argv, in.environ, err)
		}
	}
}
