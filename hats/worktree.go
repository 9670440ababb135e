package hats

// Worktree is the `worktree` section: how copies of the project are made.
type Worktree struct {
	// Dir holds the copies. It is "" for the default place, outside the checkout.
	Dir string
	// Copy lists globs of the ignored files that a copy gets beyond the usual ones.
	Copy []string
	// Setup is shell text that prepares a new copy.
	Setup string
	// Check asks for the project's checks to be tried in a copy before one is used.
	Check bool
}

func (l *loader) worktree(n *node) Worktree {
	return Worktree{Dir: n.Get("dir").Str(), Copy: l.globs(n.Get("copy")), Setup: n.Get("setup").Str(), Check: n.Get("check").Bool()}
}
