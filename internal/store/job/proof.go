package job

import "github.com/ralph/ralph/hats"

// ProofKind is the Kind of the evidence that `ralph prove` gives.
const ProofKind = "proof"

// A Level is how much a proof showed.
type Level string

// The levels.
const (
	// Proved says that new behaviour is shown, and nothing broke.
	Proved Level = "proved"
	// Preserved says that nothing broke, and nothing new is shown.
	Preserved Level = "preserved"
	Unproved  Level = "unproved"
)

// Rules are the settings that a proof goes by.
type Rules struct {
	Proof    hats.Proof    `json:"proof"`
	Worktree hats.Worktree `json:"worktree"`
	// Wrapper is `cli.wrapper`.
	Wrapper []string `json:"wrapper,omitempty"`
}

// RulesOf takes them from a workflow.
func RulesOf(w *hats.Workflow) Rules {
	rules := Rules{Proof: w.Proof, Worktree: w.Worktree}
	if len(w.Backends) > 0 {
		rules.Wrapper = w.Backends[0].Wrapper
	}
	return rules
}

// A TestChange is a test, or a setting of the tests, that the work does not
// pass as it was.
type TestChange struct {
	Name   string       `json:"name"`
	File   string       `json:"file"`
	Kind   ChangeKind   `json:"kind"`
	Old    string       `json:"old"`
	New    string       `json:"new"`
	Why    string       `json:"why"`
	Status ChangeStatus `json:"status"`
	By     string       `json:"by,omitempty"`
	// Digest stands for the change as it is now. An approval holds for that alone.
	Digest string `json:"digest"`
}

// A ChangeKind says what became of a test.
type ChangeKind string

// The kinds. Moved is for a test that was edited and is now in another file.
const (
	Edited   ChangeKind = "edited"
	Removed  ChangeKind = "removed"
	Moved    ChangeKind = "moved"
	Settings ChangeKind = "settings"
)

// A ChangeStatus says how far a TestChange has come.
type ChangeStatus string

// The statuses.
const (
	Undeclared ChangeStatus = "undeclared"
	Declared   ChangeStatus = "declared"
	Approved   ChangeStatus = "approved"
)

// A Survivor is a wrong version of a new line that no test noticed.
type Survivor struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Original string `json:"original"`
	Mutant   string `json:"mutant"`
}

// A Requirement is one that a spec makes, with the tests that stand for it.
type Requirement struct {
	ID    string   `json:"id"`
	Text  string   `json:"text"`
	Tests []string `json:"tests"`
	Match Match    `json:"match"`
}

// A Match says how a requirement's tests were found.
type Match string

// The matches, from the surest.
const (
	// Named is a test with the name that a contract gives.
	Named Match = "named"
	// Cited is a test whose name, comments or strings hold the requirement's id.
	Cited Match = "cited"
	// ByWords is a guess, from the words of a test's name.
	ByWords Match = "words"
	// ByStory is a test that cites only the story that the requirement is part of.
	ByStory Match = "story"
	NoMatch Match = "none"
)

// Phrase introduces the tests that were found in this way.
func (m Match) Phrase() string {
	switch m {
	case Named:
		return "by name"
	case Cited:
		return "cited by"
	case ByWords:
		return "guessed from words in common"
	case ByStory:
		return "only its story is cited, by"
	}
	return "no test found"
}
