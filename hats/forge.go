package hats

// Forge is the `forge` section: where pull requests go. Whatever is empty is
// found from the git remote.
type Forge struct {
	// Kind is "github", "gitea" or "forgejo".
	Kind string
	// URL is the forge's front page, and Repo is OWNER/NAME.
	URL, Repo string
	// MaxRounds bounds the times that an agent is sent back to one pull request.
	MaxRounds int
}

func readForge(n *node) Forge {
	return Forge{Kind: n.Get("kind").Str(), URL: n.Get("url").Str(), Repo: n.Get("repo").Str(), MaxRounds: n.Get("max_rounds").Int()}
}
