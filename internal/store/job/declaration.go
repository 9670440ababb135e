package job

// A Declaration says that tests were changed on purpose, or approves of that.
type Declaration struct {
	// Name is a test, a glob or a file of test settings.
	Name string `json:"name"`
	Why  string `json:"why,omitempty"`
	// By names whoever approved the change, if anybody has.
	By string `json:"by,omitempty"`
	// Digest stands for the old and new text that they saw. A person may approve without one.
	Digest string `json:"digest,omitempty"`
}

// Declarations returns the ledger of a run's declarations and approvals.
func Declarations(run Context) Ledger[Declaration] {
	return OpenLedger[Declaration](run, "test-changes")
}

// Who may approve.
const (
	ByReviewer = "reviewer"
	ByPerson   = "person"
)
