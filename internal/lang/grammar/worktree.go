package grammar

var worktree = object("worktree", "The copies of the project that isolated items, parallel runs and merge gates work in.",
	key("dir", String, "The folder that holds them. By default it is outside the checkout."),
	names("copy", String, "Globs of the ignored files that a copy gets beyond the usual ones. `!GLOB` leaves some out."),
	key("setup", String, "Shell text that prepares each new copy, never expanded."),
	key("check", Bool, "Before the first copy is used, see that checks which pass in the checkout pass there too.").or(true),
)
