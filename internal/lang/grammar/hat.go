package grammar

import "slices"

// Hat is the shape of one hat, and of a file that a hat imports.
var Hat = object("ID", "A hat. Its one body is `instructions`, `run`, `ask`, `for_each` or `publish`.",
	slices.Concat(anyHat, AgentKeys, Bodies, UseKeys, StepKeys)...)

var anyHat = []*Shape{
	key("name", Prose, "The name shown to people. The default is the id."),
	key("description", Prose, "What the hat does."),
	key("import", String, "A file that holds one hat, relative to this file. Keys written here replace its keys."),
	names("triggers", Pattern, "The topics that wake the hat. `*` stands for one segment, or alone for all.").
		guessed("subscriptions", "subscribes", "on"),
	key("when", Expression, "A condition for taking an event. Guarded hats may share a trigger."),
	key("max_activations", Int, "How often the hat may be woken in a scope, before `HAT.exhausted`.").template(),
	key("announce", String, "A line for the person watching, at each activation.").template().fromFile(),
	key("resume_event", Topic, "Published when a run that this hat's failure stopped is continued, in place of another try."),
	names("writes", String, "Globs that the hat may change. `[]` is nothing; the default is anything.").template().explicit(),
	key("timeout", Duration, "How long one turn or command may take.").positive().or(7200),
	ignored("memory", "all hats share `memories`"),
}

// AgentKeys are the keys that only an agent's hat may have.
var AgentKeys = []*Shape{
	key("instructions", String, "What the agent is to do. A list is joined by blank lines.").template().fromFile().paragraphs().
		guessed("prompt", "system_prompt", "prompt_suffix"),
	list("extra_instructions", String, "More text, each on a new line after the instructions.").template().fromFile(),
	names("publishes", Pattern, "The topics that the agent may emit.").guessed("emits"),
	key("default_publishes", Topic, "Published after a clean turn that emitted nothing."),
	backend("backend", "The hat's own backend, or just its name."),
	words("backend_args", "More arguments for the hat's backend, but not for its fallbacks.").template(),
	words("args", "").template().sameAs("backend_args"),
	model(), permissions(), script(), wrapper(), fallback(),
	oneOf("on_trouble", "Whether to wait for a provider in trouble, or fail the hat.", "wait", "fail").or("wait"),
	names("disallowed_tools", String, "Tools that the agent must not use."),
	object("scratchpad", "The hat's own scratchpad, or just its path.",
		key("enabled", Bool, "Show a scratchpad to this hat."),
		key("path", String, "The scratchpad's file."),
	).short("path"),
	key("concurrency", Int, "How many events of a wave to work on at once.").positive().or(1),
	object("aggregate", "Marks the hat that gathers a wave. A wave's results always arrive together.",
		oneOf("mode", "The only way to gather.", "wait_for_all").required(),
		ignored("timeout", "the hat waits for the whole wave; set `timeout` on the hat that works on it, to bound each worker"),
	),
}

// Bodies are the keys that make a hat something other than an agent.
var Bodies = []*Shape{run, ask, forEach, publish}

var run = object("run", "Run a command, whose exit status picks the topic; or just the command.",
	key("command", Command, "Shell text, never expanded; or a list of words, which may be.").required(),
	key("ok", Topic, "Published on success. A command that is only there to fail, and so stop the run with a message, needs none."),
	key("fail", Topic, "Published on failure. The default is `HAT.failed`."),
	mapOf("exits", "Topics for particular exit statuses.", key("STATUS", Topic, "")),
	mapOf("env", "Variables to set for the command.", key("NAME", String, "").template()),
	key("stdin", String, "The command's input. The default is the event, as JSON.").template().fromFile(),
	key("check", Bool, "Whether the report takes the exit status as evidence. If absent, the command's text decides."),
).short("command")

var ask = object("ask", "Put a question to a person.",
	key("question", String, "The question.").template().fromFile().required(),
	mapOf("choices", "The answers in order, each named by the topic that it publishes. A list of topics will do.",
		object("TOPIC", "An answer, or just its description.",
			key("description", Prose, "What the answer means."),
			mapOf("grant", "Activations to add to hats.", key("HAT", Int, "").positive().template()).keyed(HatID),
		).short("description")).keyed(Topic).listable().required(),
	key("auto", Topic, "The choice taken under `--auto`."),
)

var forEach = object("for_each", "Open a scope for each item of a list.",
	key("items", Expression, "The list.").required(),
	key("key", Expression, "What identifies an item. The default is the item if it is a scalar, else its position."),
	key("start", Topic, "Published in each item's scope.").required(),
	names("ok", Pattern, "Topics that end an item well.").required(),
	names("failed", Pattern, "Topics that end an item as failed."),
	names("abort", Pattern, "Topics that end the whole iteration."),
	key("done", Topic, "Published at the end, with `ok`, `failed` and `results`.").required(),
	key("concurrency", Int, "How many items run at once. The default is 1.").positive().template(),
	key("allow_empty", Bool, "Accept an empty list.").or(false),
	key("parallel", Expression, "Whether an item may run beside others. Any other item is a barrier."),
	key("after", Expression, "The keys that an item depends on."),
	key("isolate", Expression, "Whether an item gets a git worktree of its own."),
	names("copy", String, "Globs of untracked files to copy into such a worktree.").template(),
	names("shared", String, "Globs of files that such items all edit, and that are merged line by line.").template(),
)

var publish = object("publish", "Turn the event into another, or just its topic.",
	key("topic", Topic, "The topic to publish.").required(),
	key("payload", Anything, "Any data, with `${{ }}` in its text. The default is the event's own payload.").template(),
).short("topic")
