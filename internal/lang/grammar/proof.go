package grammar

var proof = object("proof", "How `ralph prove` judges a change. It reads this from the change's base.",
	key("command", String, "Shell text that runs the tests, never expanded. By default it is detected."),
	key("task_command", String, "A quicker command for the proof of each task. The whole is still proved with `command`."),
	oneOf("runner", "The tool behind the command, where that does not show.", "junit", "go", "cargo", "pytest", "unittest", "django",
		"vitest", "jest", "node", "mocha", "bun", "maven", "gradle", "dotnet", "rspec", "phpunit"),
	key("junit", String, "A glob of the JUnit XML files that the command writes."),
	key("timeout", Duration, "How long one run of the tests may take.").positive().or(1800),
	key("mutants", Int, "How many wrong versions of the new code to try, and as many again while no test notices one. 0 is off.").or(8),
	key("mutant_seconds", Duration, "How long they may take together.").positive().or(60),
	oneOf("test_changes", "Who approves a declared change to a test: a reviewer, or with `ask` a person.", "review", "ask").or("review"),
)
