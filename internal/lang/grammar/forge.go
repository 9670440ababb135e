package grammar

var forge = object("forge", "Where pull requests go, if the git remote does not tell.",
	oneOf("kind", "What the server runs.", "github", "gitea", "forgejo"),
	key("url", String, "Its front page."),
	key("repo", String, "The repository there, as `OWNER/NAME`."),
	key("max_rounds", Int, "How often `ralph queue run --watch` sends an agent back to one pull request before it asks for a person.").or(5),
)
