package queue

import (
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/workspace"
)

// An Entry is one spec, and what has become of it.
type Entry struct {
	// ID also names its working copy, its branch and its run. So all three are
	// settled before any is made, and none can be made twice.
	ID    string    `json:"id"`
	Added time.Time `json:"added_at"`
	Order

	State State `json:"state"`
	// Reason explains the state. Answer is the command that a waiting or blocked entry needs.
	Reason string `json:"reason,omitempty"`
	Answer string `json:"answer,omitempty"`
	// Retry says that a person has asked for another go, which has not yet begun.
	Retry bool `json:"retry,omitempty"`

	// From is the commit at which its branch begins. It is "" until the entry has begun.
	From string `json:"from,omitempty"`
	Run  string `json:"run,omitempty"`
	// Seen is how long the run's journal was when the state was last worked out from it.
	Seen int64 `json:"seen,omitempty"`
	// Ending is how that run last ended.
	Ending  eventloop.Reason `json:"ending,omitempty"`
	CostUSD float64          `json:"cost_usd,omitempty"`
	// Unpriced says that some turn's cost is unknown, and so missing from CostUSD.
	Unpriced bool   `json:"cost_incomplete,omitempty"`
	Proof    *Proof `json:"proof,omitempty"`
	// Copy says that it may have a working copy on disk.
	Copy bool `json:"copy,omitempty"`
	// Saved is a ref with the files of its removed copy that are in no commit.
	Saved string `json:"saved,omitempty"`
	Pull  *Pull  `json:"pull,omitempty"`
	// Told holds a digest of ralph's comment, by the number of its issue or pull request.
	Told map[int]string `json:"told,omitempty"`
	// Trip numbers the last time that it was sent to workers. Away is set until it is back.
	Trip int   `json:"trip,omitempty"`
	Away *Away `json:"away,omitempty"`
}

// An Order is what a person asked for.
type Order struct {
	// Dir is the project's root, from the top of the working tree.
	Dir string `json:"dir,omitempty"`
	// Spec names the spec for a person. Frozen finds its files: see [Store.Thaw].
	Spec   string `json:"spec"`
	Frozen string `json:"frozen"`
	// Issue is the number of the one that the spec was taken from, or 0.
	Issue int `json:"issue,omitempty"`
	// Prompt is a text to work on, and PromptFile else the frozen file that holds it.
	Prompt     string `json:"prompt,omitempty"`
	PromptFile string `json:"prompt_file,omitempty"`
	Settings
	// Auto takes each question's automatic answer.
	Auto bool `json:"auto,omitempty"`
	// Base is the branch or commit to start from.
	Base string `json:"base"`
	// After is the entry that must be done first. With Stacked, its branch stands in for Base.
	After   string `json:"after,omitempty"`
	Stacked bool   `json:"stacked,omitempty"`
}

// Settings pick a workflow, as the flags of `ralph run` do.
type Settings struct {
	// Workflow is a path, a path under .ralph/, or builtin:NAME.
	Workflow string `json:"workflow,omitempty"`
	// Configs holds a settings file, and settings as KEY=VALUE.
	Configs []string `json:"configs,omitempty"`
	// Overrides beat Configs. Each says where it came from, for a diagnostic.
	Overrides []hats.Override `json:"overrides,omitempty"`
	// Params holds the workflow's parameters, as NAME=VALUE.
	Params []string `json:"params,omitempty"`
	// BackendArgs go to the agent CLI.
	BackendArgs []string `json:"backend_args,omitempty"`
}

// A State sums an entry up in one word.
type State string

// The states. Blocked is never stored, since it follows from the others.
const (
	Queued  State = "queued"
	Running State = "running"
	Waiting State = "waiting" // for a person's answer
	Done    State = "done"
	Failed  State = "failed"
	Blocked State = "blocked"
)

// A Proof is what was shown of one commit of an entry's branch.
type Proof struct {
	Head string `json:"head"`
	// Refused says that it found a fault. One that had no tests to run found none.
	Refused bool      `json:"refused,omitempty"`
	Level   job.Level `json:"level"`
	// Summary is one line. Problems have their cure, unless it is that of the one before.
	Summary  string   `json:"summary"`
	Problems []string `json:"problems,omitempty"`
	Flaky    []string `json:"flaky,omitempty"`
}

// A Pull is an entry's pull request.
type Pull struct {
	// Base is the remote's branch that it goes into. From is that branch's tip, until the entry begins.
	Base string `json:"base,omitempty"`
	From string `json:"from,omitempty"`
	// Trouble says why the last delivery came to nothing.
	Trouble string `json:"trouble,omitempty"`
	Draft   bool   `json:"draft,omitempty"`
	Number  int    `json:"number,omitempty"`
	URL     string `json:"url,omitempty"`
	// Head is the last commit that was delivered.
	Head string `json:"head,omitempty"`
	Tending
}

// Begun reports that the entry may have a branch and a run.
func (e Entry) Begun() bool { return e.From != "" }

// Branch returns the name that its branch has, or will have.
func (e Entry) Branch() string { return BranchOf(e.ID) }

// Onto returns the branch or commit that it builds on.
func (o Order) Onto() string {
	if o.Stacked {
		return BranchOf(o.After)
	}
	return o.Base
}

// BranchOf returns the branch of the entry with an id.
func BranchOf(id string) string { return (&workspace.Parallel{Name: id}).Branch() }
