package journal

// A TermChange is an agent's change to a file that its work is judged by.
type TermChange struct {
	File   string     `json:"file"`
	Kind   TermKind   `json:"kind"`
	Hat    string     `json:"hat"`
	Status TermStatus `json:"status"`
	// Why goes with Declared.
	Why string `json:"why,omitempty"`
}

// A TermKind says what such a file holds.
type TermKind string

// The kinds. Config takes in the gates, the workflow, its parts and its prompts.
const (
	Spec     TermKind = "spec"
	Criteria TermKind = "criteria"
	Config   TermKind = "config"
)

// A TermStatus says what became of such a change.
type TermStatus string

// The statuses.
const (
	Undone TermStatus = "undone"
	// Committed is undone in the files, but stays in a commit that the agent made.
	// Once HEAD has lost it, it is journalled again as Undone.
	Committed TermStatus = "committed"
	// Declared stays, and takes effect in the next run.
	Declared TermStatus = "declared"
	// Kept stays, because the hat may make it, or because turns shared the tree.
	Kept TermStatus = "kept"
)

// A Refusal is work that an earlier run's checks refused, and that a new run found in its tree.
type Refusal struct {
	Run string `json:"run"`
	// Check says what failed.
	Check string   `json:"check"`
	Paths []string `json:"paths"`
	// Base is the commit that was checked out before that work.
	Base string `json:"base,omitempty"`
	// Comparing reports a check that compares the work with what was there
	// before, so that the new run's own cannot find the fault again.
	Comparing bool `json:"comparing,omitempty"`
}
