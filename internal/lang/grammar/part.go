package grammar

// Part is the shape of a file that a hat's `use` names.
var Part = object("", "A part: hats that any workflow can use.",
	File.Field("version"),
	key("description", Prose, "What the part does."),
	mapOf("inputs", "Values that `with` gives, read as `inputs.NAME`.",
		object("NAME", "An input, or just its default.",
			key("default", Anything, "The value if `with` gives none. An input without this key is required.").fromFile(),
			key("description", Prose, "What the input controls."),
		).short("default")),
	mapOf("outcomes", "The topics that the part ends in. The next of `steps` follows the first.",
		object("TOPIC", "An outcome, or just its description.",
			key("description", Prose, "What the topic means."),
		).short("description")).keyed(Topic).listable(),
	params, events,
	mapOf("hats", "The part's hats, by id.", Hat).keyed(HatID).required(),
	key("example", Anything, "A workflow that uses the part. It is what `-H` loads, given this file."),
)

// UseKeys make an entry of `hats` stand for the hats of a part.
var UseKeys = []*Shape{
	key("use", String, "A part whose hats take this entry's place: a file, relative to this one, or `builtin:parts/NAME`.").versioned(),
	mapOf("with", "The values of the part's inputs.", key("NAME", Anything, "").fromFile()).versioned(),
	mapOf("topics", "New names for the part's topics.", key("TOPIC", Topic, "")).versioned(),
	mapOf("ids", "New ids for the part's hats.", key("ID", HatID, "")).versioned(),
	mapOf("tune", "Keys to set on the part's hats, by id.", key("ID", HatKeys, "")).keyed(HatID).versioned(),
}

// StepKeys make an entry of `hats` stand for a chain of hats.
var StepKeys = []*Shape{
	mapOf("steps", "Hats that take this entry's place, each triggered by the one before.", key("ID", Step, "")).keyed(HatID).versioned(),
	key("fail", Topic, "The default `fail` of the `run` hats among the steps.").versioned(),
}

var tune = mapOf("tune", "Keys to set on a workflow's hats, by the workflow's name and then the hat's id.",
	mapOf("WORKFLOW", "", key("ID", HatKeys, "")))
