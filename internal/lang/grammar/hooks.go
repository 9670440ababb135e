package grammar

var hooks = object("hooks", "Commands to run at moments of a run.", append(noHookScopes(),
	key("enabled", Bool, "Run the hooks.").or(false),
	object("defaults", "What a hook gets unless it says otherwise.",
		hookTimeout().or(30), hookOutput().or(8192), suspendMode().or("wait_for_resume")),
	mapOf("events", "The hooks of each phase.", listOf("PHASE", "Hooks, run in order.", hook)).keys(phases()...),
)...)

var hook = object("", "One hook.", append(noHookScopes(),
	key("name", String, "A name, unique in its phase.").required(),
	words("command", "The program and its arguments. No shell is used.").required(),
	oneOf("on_error", "What a failure does to the run.", "warn", "block", "suspend").required(),
	key("cwd", String, "The folder to run in."),
	mapOf("env", "Variables to set for it.", key("NAME", String, "")),
	hookTimeout(), hookOutput(), suspendMode(),
	object("mutate", "Let the hook pass metadata to later hooks.",
		key("enabled", Bool, "Read `{\"metadata\": {…}}` from its output."),
		oneOf("format", "The format of that output.", "json"),
	).closed(),
)...)

func phases() []string {
	var all []string
	for _, moment := range []string{
		"loop.start", "iteration.start", "plan.created", "human.interact", "provider.wait", "loop.complete", "loop.error",
	} {
		all = append(all, "pre."+moment, "post."+moment)
	}
	return all
}

func hookTimeout() *Shape {
	return key("timeout_seconds", Duration, "How long a hook may take.").positive()
}

func hookOutput() *Shape {
	return key("max_output_bytes", Int, "How much of its output is kept.").positive()
}

func suspendMode() *Shape {
	return oneOf("suspend_mode", "How `on_error: suspend` goes on.", "wait_for_resume", "retry_backoff", "wait_then_retry")
}

func noHookScopes() []*Shape {
	const everywhere, inOrder = "for hooks in every project, use `~/.ralph/config.yml`", "hooks run one at a time, in order"
	return []*Shape{
		refused("global", everywhere), refused("scope", everywhere),
		refused("parallel", inOrder), refused("concurrency", inOrder),
	}
}
