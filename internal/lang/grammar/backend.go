package grammar

import "strings"

// BackendName returns the built-in backend that a product's or a package's name
// stands for, and any other name as it is, in lower case.
func BackendName(written string) string {
	name := strings.ToLower(strings.TrimSpace(written))
	switch strings.ReplaceAll(name, " ", "-") {
	case "claude-code", "claude-cli", "@anthropic-ai/claude-code":
		return "claude"
	case "codex-cli", "openai-codex", "@openai/codex":
		return "codex"
	case "gemini-cli", "@google/gemini-cli":
		return "gemini"
	case "opencode-ai", "open-code":
		return "opencode"
	case "copilot-cli", "github-copilot", "github-copilot-cli", "@github/copilot":
		return "copilot"
	case "qwen-code", "@qwen-code/qwen-code":
		return "qwen"
	case "pi-coding-agent", "@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent":
		return "pi"
	case "cursor-agent", "cursor-cli":
		return "cursor"
	case "kiro-cli":
		return "kiro"
	case "ampcode", "amp-cli", "@ampcode/cli", "@sourcegraph/amp":
		return "amp"
	case "forgecode", "forge-code":
		return "forge"
	case "roo-code", "roocode", "roo-cli":
		return "roo"
	}
	return name
}

var cli = object("cli", "The backend of every hat that names none.",
	key("backend", String, "A built-in backend or one of `backends`. `auto` is the first one installed.").or("auto").template(),
	model(), args(), program(), promptMode(), promptFlag(), permissions().or("bypass"), script(), wrapper(), fallback(),
	ignored("default_mode", "agents always run unattended; use `ralph plan` to talk to one"),
	ignored("idle_timeout_secs", "use `event_loop.idle_timeout_secs`"),
).short("backend")

func backend(name, doc string) *Shape {
	return object(name, doc,
		key("type", String, "The backend's name. With only a `command` it is `custom`.").template(),
		alias("name", String, "type").template(),
		key("agent", String, "The CLI's own named agent, for those that have them."),
		model(), args(), program(), promptMode(), promptFlag(), permissions(), script(), wrapper(),
	).short("type")
}

func fallback() *Shape {
	return listOf("fallback", "Backends to try in turn when the provider is in trouble, each written like a hat's `backend`.",
		backend("", "A backend, or just its name.")).split(Commas)
}

func model() *Shape { return key("model", String, "The model to ask for.").template() }
func args() *Shape  { return words("args", "More arguments for the program.").template() }

func program() *Shape {
	return key("command", String, "The program of `custom`, or a replacement for a known backend's.")
}

func promptMode() *Shape {
	return oneOf("prompt_mode", "How a custom program gets the prompt.", "stdin", "arg", "file")
}

func promptFlag() *Shape {
	return key("prompt_flag", String, "The flag before the prompt or its file.")
}

func permissions() *Shape {
	return oneOf("permissions", "Skip the CLI's permission checks, allow a list of tools, or pass no permission flag.", "bypass", "allowlist", "none")
}

func script() *Shape { return key("script", String, "The file that the `script` backend plays.") }

func wrapper() *Shape {
	return words("wrapper", "Words put before the agent's command, to run it in a sandbox.")
}

var backends = mapOf("backends", "Backends of your own, by name.", object("NAME", "How to run one agent CLI.",
	key("command", String, "The program.").required(),
	words("args", "Its arguments."),
	promptMode().or("arg"), promptFlag(),
	oneOf("output", "The format of what it prints.", "text", "claude", "codex", "gemini", "opencode", "copilot", "qwen", "pi", "cursor", "amp", "acp").or("text"),
	key("model_flag", String, "The flag that takes `model`."),
	mapOf("env", "Variables to set for it.", key("NAME", String, "")),
))

var providerErrors = listOf("provider_errors", "Wordings of errors, tried before those that ralph knows.",
	object("", "How to take an agent CLI's own error that holds some words.",
		key("says", String, "The words, in any letter case.").required(),
		oneOf("class", "What the error means.", "usage_limit", "overload", "network", "login", "context_overflow", "setup", "crash").required(),
		key("backend", String, "The only backend that this is for."),
		key("lasts", Duration, "The longest that the trouble takes to pass. It is waited for, on top of `provider_patience_secs`.").positive(),
	))

var adapters = mapOf("adapters", "Settings for each built-in backend.", object("NAME", "The settings of one backend.",
	key("enabled", Bool, "Let `auto` choose it.").or(true),
	ignored("timeout", "use `event_loop.idle_timeout_secs`, or a hat's `timeout`"),
	ignored("tool_permissions", "use `cli.permissions`, or a hat's `disallowed_tools`"),
))

var prices = mapOf("prices", "Prices by backend or model, to estimate the cost where a CLI reports none.",
	object("NAME", "Dollars for a million tokens.",
		key("input", Number, "Input tokens.").required(),
		key("output", Number, "Output tokens.").required(),
		key("cached_input", Number, "Input tokens read from the cache. The default is `input`."),
	))
