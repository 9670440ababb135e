// Package backend runs one turn of a coding-agent CLI. It knows how to call
// each CLI and what to beware of; package stream reads what they print.
package backend

import (
	"context"
	"slices"
	"syscall"

	"github.com/ralph/ralph/internal/agent/stream"
)

// Names with a meaning of their own.
const (
	Auto   = "auto"   // the first CLI that is installed
	Custom = "custom" // any command that prints text
	Script = "script" // ralph itself, playing a file
)

// How a prompt reaches a program.
const (
	byStdin = "stdin"
	byArg   = "arg"
	byFile  = "file"
)

// The values of `permissions`.
const (
	bypass    = "bypass"
	allowlist = "allowlist"
	none      = "none"
)

// A cli describes how to call one agent program unattended.
type cli struct {
	name    string
	program string // empty when the user must name it
	// genuine says that the program is the CLI itself, which takes its flags,
	// and not one that only prints like it.
	genuine bool
	// helpMentions tells the program from unrelated ones of the same name.
	helpMentions string

	args   []string
	env    []string // defaults, which the user's environment overrides
	format stream.Format

	promptMode, promptFlag string
	// modelFlags lists the spellings of one flag, ours first.
	modelFlags   []string
	profileFlag  string
	disallowFlag string // given once for each tool

	bypass, allowlist []string
	// permissionFlags in the user's arguments take the place of ours.
	permissionFlags []string
	obsoleteFlags   []string

	// prepare works around whatever needs more than a flag.
	prepare func(*invocation, Request) error
	// quota asks for what a turn's stream does not tell.
	quota func(context.Context, cli, Request) stream.Quota
	// stop is the first signal, where TERM is not the best.
	stop syscall.Signal

	reportsCost bool
	apiKeys     []string
	needsKey    string // a variable, without which a login is not enough
	install     string
	login       string
}

// builtins are in the order that `auto` tries them.
var builtins = []cli{
	{
		name: "claude", program: "claude", format: stream.Claude,
		args: []string{"-p", "--output-format", "stream-json", "--verbose"},
		// A background task keeps claude alive after its result, and wakes it again.
		env:        []string{"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1"},
		modelFlags: []string{"--model"}, profileFlag: "--agent", disallowFlag: "--disallowedTools",
		bypass:          []string{"--dangerously-skip-permissions"},
		allowlist:       []string{"--permission-mode", "dontAsk", "--allowedTools=Bash,Edit,Write,Read,Glob,Grep"},
		permissionFlags: []string{"--dangerously-skip-permissions", "--permission-mode"},
		prepare:         capClaude,
		stop:            syscall.SIGINT, // on TERM it reports no cost
		reportsCost:     true, apiKeys: []string{"ANTHROPIC_API_KEY"},
		install: "npm install -g @anthropic-ai/claude-code", login: "claude auth login",
	},
	{
		name: "kiro", program: "kiro-cli", format: stream.Plain, promptMode: byArg,
		args:       []string{"chat", "--no-interactive"},
		modelFlags: []string{"--model"}, profileFlag: "--agent",
		bypass: []string{"--trust-all-tools"}, permissionFlags: []string{"--trust-all-tools", "--trust-tools"},
		needsKey: "KIRO_API_KEY", login: "kiro-cli login",
	},
	{
		name: "kiro-acp", program: "kiro-cli", format: stream.ACP, args: []string{"acp"},
		modelFlags: []string{"--model"}, profileFlag: "--agent", login: "kiro-cli login",
	},
	{
		name: "gemini", program: "gemini", format: stream.Gemini,
		args:            []string{"--output-format", "stream-json", "--skip-trust"},
		modelFlags:      []string{"--model", "-m"},
		bypass:          []string{"--approval-mode", "yolo"},
		allowlist:       []string{"--approval-mode", "auto_edit", "--allowed-tools=run_shell_command"},
		permissionFlags: []string{"--approval-mode", "--yolo", "-y", "--policy"},
		prepare:         standInForGeminisBash,
		apiKeys:         []string{"GEMINI_API_KEY"},
		install:         "npm install -g @google/gemini-cli", login: "gemini",
	},
	{
		name: "codex", program: "codex", format: stream.Codex,
		// A login shell's profile would reset PATH, and lose ralph from it.
		args:       []string{"exec", "--json", "-c", "allow_login_shell=false"},
		modelFlags: []string{"--model", "-m"}, profileFlag: "--profile",
		bypass:          []string{"--dangerously-bypass-approvals-and-sandbox"},
		allowlist:       []string{"--sandbox", "workspace-write", "--skip-git-repo-check"},
		permissionFlags: []string{"--dangerously-bypass-approvals-and-sandbox", "--yolo", "--sandbox", "-s"},
		obsoleteFlags:   []string{"--full-auto"},
		prepare:         keepCodexVariables,
		quota:           askCodexForQuota,
		apiKeys:         []string{"CODEX_API_KEY", "OPENAI_API_KEY"},
		install:         "npm install -g @openai/codex", login: "codex login",
	},
	{
		name: "forge", program: "forge", format: stream.Plain, promptMode: byArg, promptFlag: "-p", profileFlag: "--agent",
		helpMentions: "--prompt", // Foundry, Electron and Atlassian each have a forge
	},
	{
		name: "amp", program: "amp", format: stream.Amp, promptMode: byArg, promptFlag: "-x",
		args:   []string{"--stream-json"},
		bypass: []string{"--dangerously-allow-all"}, permissionFlags: []string{"--dangerously-allow-all"},
		install: "npm install -g @ampcode/cli", login: "amp login",
	},
	{
		name: "copilot", program: "copilot", format: stream.Copilot,
		args:       []string{"--output-format", "json"},
		modelFlags: []string{"--model"}, profileFlag: "--agent", disallowFlag: "--deny-tool",
		bypass:          []string{"--allow-all"},
		allowlist:       []string{"--allow-tool=shell", "--allow-tool=write"},
		permissionFlags: []string{"--allow-all", "--yolo", "--allow-all-tools", "--allow-tool"},
		prepare:         askCopilotForUsage,
		install:         "npm install -g @github/copilot", login: "copilot login",
	},
	{
		name: "opencode", program: "opencode", format: stream.Opencode,
		args:       []string{"run", "--format", "json"},
		modelFlags: []string{"--model", "-m"}, profileFlag: "--agent",
		bypass: []string{"--auto"}, allowlist: []string{}, permissionFlags: []string{"--auto"},
		reportsCost: true,
		install:     "npm install -g opencode-ai", login: "opencode auth login",
	},
	{
		name: "pi", program: "pi", format: stream.Pi,
		args:       []string{"-p", "--mode", "json", "--no-session"},
		modelFlags: []string{"--model"}, reportsCost: true,
		install: "npm install -g @earendil-works/pi-coding-agent", login: "pi",
	},
	{
		name: "roo", program: "roo", format: stream.Plain, promptMode: byFile, promptFlag: "--prompt-file",
		// Left to itself, roo retries any error for ever.
		args: []string{"--print", "--ephemeral", "--exit-on-error"}, modelFlags: []string{"--model", "-m"},
	},
	{
		name: "qwen", program: "qwen", format: stream.Qwen,
		args:       []string{"--output-format", "stream-json"},
		modelFlags: []string{"--model", "-m"}, disallowFlag: "--exclude-tools",
		bypass:          []string{"--approval-mode", "yolo"},
		allowlist:       []string{"--approval-mode", "auto-edit", "--allowed-tools=run_shell_command"},
		permissionFlags: []string{"--approval-mode", "--yolo", "-y"},
		install:         "npm install -g @qwen-code/qwen-code", login: "qwen",
	},
	{
		name: "cursor", program: "cursor-agent", format: stream.Cursor,
		args:       []string{"--print", "--output-format", "stream-json", "--trust"},
		modelFlags: []string{"--model"},
		bypass:     []string{"--force"}, permissionFlags: []string{"--force", "-f", "--yolo", "--mode", "--plan"},
		install: "curl -fsS https://cursor.com/install | bash", login: "cursor-agent login",
	},
	{name: "acp", format: stream.ACP},
	{name: Custom, format: stream.Plain, promptMode: byArg},
	{name: Script, format: stream.Claude, reportsCost: true},
}

func builtin(name string) (cli, bool) {
	at := slices.IndexFunc(builtins, func(c cli) bool { return c.name == name })
	if at < 0 {
		return cli{}, false
	}
	return builtins[at], true
}
