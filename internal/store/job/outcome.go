package job

// Outcome holds the payload fields that status and reports understand. A
// helper embeds it in what it prints. They count only from a `run` hat: what an
// agent says of its work is no evidence.
type Outcome struct {
	// Summary is one line for a person.
	Summary  string     `json:"summary,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
	// SpecPath names what the run works on, where its prompt is not that file.
	SpecPath string `json:"spec_path,omitempty"`
	// Commit is the hash of a commit that the helper made.
	Commit string `json:"commit,omitempty"`
	// OpenFindings, when present, replaces the list last given for Review.
	OpenFindings []Finding `json:"open_findings,omitzero"`
	Review       string    `json:"review,omitempty"`
	// Undone says that the files are again as the scope found them.
	Undone bool `json:"undone,omitempty"`

	// These come with the evidence of a proof.
	TestChanges  []TestChange  `json:"test_changes,omitzero"`
	Survivors    []Survivor    `json:"survivors,omitzero"`
	Requirements []Requirement `json:"requirements,omitzero"`
	// Vanished names the old tests that are gone or skipped, though they would still pass.
	Vanished []string `json:"vanished,omitzero"`
	// Rewritten names the old tests, and files of helpers, that lost a line, though they would still pass.
	Rewritten []string `json:"rewritten,omitzero"`
}

// Evidence is one check that ralph ran.
type Evidence struct {
	// Kind is "baseline", "red", "green", "regression", "verify" or the like.
	Kind    string `json:"kind"`
	Command string `json:"command,omitempty"`
	Exit    int    `json:"exit"`
	// Tree is the git tree that the check saw.
	Tree string `json:"tree,omitempty"`
	// Holds reports that the check showed what it had to: for "red", failure.
	Holds bool `json:"holds"`
	// Level is what a check of the kind [ProofKind] showed.
	Level Level `json:"level,omitempty"`
	// Expected is [Preserved] where the plan said that the work adds no behaviour.
	Expected Level `json:"expected,omitempty"`
	// Whole marks a proof of the whole run's work that was made within an item.
	Whole bool `json:"whole,omitempty"`
	// Weak marks a lesser proof, such as tests that fail to compile.
	Weak   bool     `json:"weak,omitempty"`
	Tests  []string `json:"tests,omitempty"`
	Detail string   `json:"detail,omitempty"`
}

// PlanReview is the review whose findings are the open work that a plan holds outside its tasks.
const PlanReview = "the plan"

// A Finding is one point that a reviewer raised.
type Finding struct {
	ID       string `json:"id"`
	Source   string `json:"source"`
	Severity string `json:"severity"`
	Text     string `json:"text"`
}
