package backend

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func install(t *testing.T, programs ...string) {
	dir := t.TempDir()
	for _, program := range programs {
		testkit.Write(t, filepath.Join(dir, program), "#!/bin/sh\nexit 1\n", 0o700)
	}
	t.Setenv("PATH", dir)
	for _, c := range builtins {
		for _, key := range append(slices.Clone(c.apiKeys), "KIRO_API_KEY") {
			t.Setenv(key, "")
		}
	}
}

func TestTheLoaderKnowsEveryBackend(t *testing.T) {
	ours, theirs := slices.Sorted(slices.Values(append(Names(), Auto))), slices.Sorted(slices.Values(hats.BuiltinBackends()))
	if !slices.Equal(ours, theirs) {
		t.Errorf("here %q, in package hats %q", ours, theirs)
	}
}

func TestArgv(t *testing.T) {
	const claude, codex = "claude -p --output-format stream-json --verbose", "codex exec --json -c allow_login_shell=false"
	words := strings.Fields
	for want, agent := range map[string]Agent{
		claude + " --dangerously-skip-permissions --model opus --disallowedTools=Edit --max-turns 3": {
			Name: "claude", Model: "opus", DisallowedTools: words("Edit"), Args: words("--model haiku --max-turns 3"),
		},
		claude + " --permission-mode dontAsk --allowedTools=Bash,Edit,Write,Read,Glob,Grep": {Name: "claude", Launch: hats.Launch{Permissions: allowlist}},
		"/r/box -- " + claude: {Name: "claude", Root: "/r", Launch: hats.Launch{Permissions: none, Wrapper: words("./box --")}},
		codex + " --dangerously-bypass-approvals-and-sandbox":                        {Name: "codex", Args: words("--full-auto")},
		codex + " -s read-only":                                                      {Name: "codex", Args: words("-s read-only")},
		"cursor-agent --print --output-format stream-json --trust --force --model m": {Name: "cursor", Model: "m"},
		"cursor-agent --print --output-format stream-json --trust --mode ask":        {Name: "cursor", Args: words("--mode ask")},
		"amp --stream-json --dangerously-allow-all":                                  {Name: "amp"},
		"roo --print --ephemeral --exit-on-error":                                    {Name: "roo"},
		"kiro-cli acp --agent critic":                                                {Name: "kiro-acp", Launch: hats.Launch{Profile: "critic"}},
	} {
		if argv, err := agent.Argv(); err != nil || strings.Join(argv, " ") != want {
			t.Errorf("got %q, %v\nwant %s", argv, err, want)
		}
	}
}

func TestResolve(t *testing.T) {
	install(t, "codex", "gemini")
	if got := Installed(); !slices.Equal(got, []string{"gemini", "codex"}) {
		t.Errorf("installed: %q", got)
	}
	for _, c := range []struct {
		w    hats.Workflow
		want string
	}{
		{hats.Workflow{}, "gemini"},
		{hats.Workflow{AgentPriority: []string{"claude", "codex"}}, "codex"},
		{hats.Workflow{DisabledBackends: []string{"gemini"}}, "codex"},
	} {
		if got, err := Resolve(&c.w, Auto); got != c.want {
			t.Errorf("got %q, %v; want %s", got, err, c.want)
		}
	}
	if _, err := Resolve(&hats.Workflow{AgentPriority: []string{"pi"}}, Auto); err == nil || !strings.Contains(err.Error(), "looked for pi") {
		t.Errorf("error %v", err)
	}
}

func TestAnotherToolCalledForgeIsNoAgent(t *testing.T) {
	for help, want := range map[string]string{
		"Build, test, fuzz, debug and deploy Solidity contracts": "amp",
		"  -p, --prompt <PROMPT>":                                "forge",
	} {
		install(t, "amp")
		testkit.Write(t, filepath.Join(os.Getenv("PATH"), "forge"), "#!/bin/sh\necho '"+help+"'\n", 0o700)
		if got, err := Resolve(&hats.Workflow{}, Auto); got != want || Installed()[0] != want || Missing("forge") == (want == "forge") {
			t.Errorf("%q: auto is %q, %v; installed: %q", help, got, err, Installed())
		}
	}
}

func TestCheck(t *testing.T) {
	install(t, "claude", "codex", "amp", "forge", "kiro-cli")
	t.Setenv("CODEX_API_KEY", "hush")
	capped := &hats.Workflow{Loop: hats.Loop{MaxCostUSD: 1}}
	for _, c := range []struct {
		agent Agent
		want  []string
	}{
		{Agent{Name: "gemini"}, []string{"npm install -g @google/gemini-cli"}},
		{Agent{Name: "acp"}, []string{"set `cli.command`"}},
		{Agent{Name: Script}, []string{"set `cli.script`"}},
		{Agent{Name: Script, Args: []string{"gone.yml"}}, []string{"gone.yml"}},
		{Agent{Name: Custom, Launch: hats.Launch{Command: "amp -x"}}, []string{"arguments go in `args`"}},
		{Agent{Name: "codex", DisallowedTools: []string{"x"}}, []string{"`disallowed_tools`", "CODEX_API_KEY is set", "`prices.codex`"}},
		{Agent{Name: "forge", Model: "m"}, []string{"`model`", "limit iterations"}},
		{Agent{Name: "amp"}, []string{"`prices.amp`"}},
		{Agent{Name: "kiro"}, []string{"KIRO_API_KEY is not set", "limit iterations"}},
		{Agent{Name: "pi"}, []string{"npm install -g @earendil-works/pi-coding-agent"}},
		{Agent{Name: "claude", Model: "m", Launch: hats.Launch{Permissions: allowlist}}, nil},
	} {
		got, err := Check(capped, c.agent)
		if err != nil {
			got = append(got, err.Error())
		}
		if !slices.EqualFunc(got, c.want, strings.Contains) || strings.Contains(strings.Join(got, ""), "hush") {
			t.Errorf("%s: got %q, want %q", c.agent.Name, got, c.want)
		}
	}
	if got, err := Check(capped, Agent{Name: "claude"}); err != nil || (len(got) == 1) != (os.Geteuid() == 0) {
		t.Errorf("as user %d: %q, %v", os.Geteuid(), got, err)
	}
}

func TestCost(t *testing.T) {
	prices := map[string]hats.Price{"codex": {Input: 1, CachedInput: 0.5, Output: 4}, "big": {Output: 10}, "qwen-code": {Output: 3}}
	tokens := stream.Usage{Input: 1e6, Cached: 2e6, Output: 1e6}
	for _, c := range []struct {
		agent     Agent
		usage     stream.Usage
		want      float64
		estimated bool
	}{
		{Agent{Name: "codex"}, tokens, 6, true},
		{Agent{Name: "codex", Model: "big"}, tokens, 10, true},
		{Agent{Name: "qwen"}, tokens, 3, true},
		{Agent{Name: "gemini"}, tokens, 0, false},
		{Agent{Name: "codex"}, tokens.Plus(stream.Usage{CostUSD: 3, CostReported: true}), 3, false},
	} {
		if got, estimated := c.agent.Cost(c.usage, prices); got != c.want || estimated != c.estimated {
			t.Errorf("%+v: %v, estimated %v", c, got, estimated)
		}
	}
}
