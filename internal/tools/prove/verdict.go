package prove

import "github.com/ralph/ralph/internal/store/job"

// A Verdict is the result of a proof. None of its lists is nil.
type Verdict struct {
	Holds bool      `json:"holds"`
	Level job.Level `json:"level"`
	job.Outcome
	// Reason says why the level is not proved.
	Reason string `json:"reason"`
	// Base and Head are commits or trees. The base of a first commit is "".
	Base    string `json:"base"`
	Head    string `json:"head"`
	Command string `json:"command"`
	// Spec is the document that Requirements come from.
	Spec string `json:"spec,omitempty"`

	Problems []Problem `json:"problems"`
	// Output is the end of what the tests printed, in the first run that was refused.
	Output string `json:"output,omitempty"`
	// AwaitingApproval says that only declared changes are in the way.
	AwaitingApproval bool     `json:"awaiting_approval"`
	Approver         Approver `json:"approver"`

	NewTests      []string `json:"new_tests"`
	Skipped       []string `json:"skipped"`
	Flaky         []string `json:"flaky"`
	FailingBefore []string `json:"failing_before"`
	// Uncommitted lists the files of the checkout that the head lacks.
	Uncommitted []string `json:"uncommitted"`

	// Untestable says that there was no way to run the tests. Reason says why.
	Untestable bool `json:"untestable"`
}

// ExitStatus is that of `ralph prove`.
func (v Verdict) ExitStatus() int {
	switch {
	case v.Holds:
		return 0
	case v.Untestable:
		return 3
	}
	return 1
}

// An Approver is who decides on a declared change.
type Approver string

// The approvers.
const (
	Reviewer Approver = "reviewer"
	Person   Approver = "person"
)

// A Problem is one reason why a proof does not hold.
type Problem struct {
	Kind    ProblemKind `json:"kind"`
	Test    string      `json:"test,omitempty"`
	File    string      `json:"file,omitempty"`
	Message string      `json:"message"`
	// Cure is the way through.
	Cure string `json:"cure"`
}

// A ProblemKind lets a program tell problems apart.
type ProblemKind string

// The kinds.
const (
	Fails       ProblemKind = "fails"
	NoResults   ProblemKind = "no_results"
	FailsAlone  ProblemKind = "fails_alone"
	AllSkipped  ProblemKind = "all_skipped"
	Undeclared  ProblemKind = "undeclared"
	Unapproved  ProblemKind = "unapproved"
	Stub        ProblemKind = "stub"
	HeldOut     ProblemKind = "held_out"
	Uncommitted ProblemKind = "uncommitted"
)
