package hats

import (
	"time"

	"github.com/ralph/ralph/schema"
)

// A Workflow is the effective configuration of one run: every file, override
// and default folded together. Treat it as read-only once loaded.
type Workflow struct {
	// Version is 1, or 0 for a file written for ralph-orchestrator.
	Version     int
	Name        string
	Description string
	Params      []Param
	// Hats are in file order, which breaks ties between guarded triggers.
	Hats []*Hat
	// Coordinator takes over when a turn leaves nothing to route. Only
	// unversioned workflows have one. It has no triggers and is not in Hats.
	Coordinator *Hat
	Topics      map[string]Topic

	Loop         Loop
	Backpressure Backpressure
	Core         Core
	Memories     Memories
	Tasks        Tasks
	Skills       Skills
	Features     Features
	Worktree     Worktree
	Proof        Proof
	Forge        Forge
	Hooks        Hooks

	// Backends holds the backend of the `cli` section, then its fallbacks.
	Backends []Backend
	// BackendDefs holds the user's own backends, by lower-case name.
	BackendDefs map[string]BackendDef
	// AgentPriority is the order in which `auto` looks, or nil for the usual
	// one. It passes over DisabledBackends.
	AgentPriority    []string
	DisabledBackends []string
	// Prices is keyed by backend or model.
	Prices map[string]Price
	// ProviderErrors are the user's own wordings of errors, in order.
	ProviderErrors []ProviderError

	// Sources has the imported files in it too, so it loads again by itself.
	Sources  Sources
	Settings []Setting
	Warnings Diagnostics
	// Notes tell what an unversioned file implies. They are not faults.
	Notes Diagnostics

	tree  *node
	lines sourceLines
}

// Hat returns the hat with the given id, the coordinator included, or nil.
func (w *Workflow) Hat(id string) *Hat {
	for _, h := range w.Hats {
		if h.ID == id {
			return h
		}
	}
	if w.Coordinator != nil && w.Coordinator.ID == id {
		return w.Coordinator
	}
	return nil
}

// A Param is a value that `--param NAME=VALUE` may set.
type Param struct {
	Name        string
	Description string
	Default     any // nil if the parameter is required
	Value       any
	// Choices, if there are any, are all that the value or its elements may be.
	Choices []string
	// Backends lists those that the value names, if it is meant to name any.
	Backends []string
}

// A Topic is an entry of the `events` section.
type Topic struct {
	Description string
	// Schema is nil when any payload will do.
	Schema *schema.Payload
}

// Loop is the `event_loop` section.
type Loop struct {
	Prompt     string
	PromptFile string

	StartingEvent string
	// ResumeEvent, if set, is published when a failed run is continued, in
	// place of another try of whatever failed.
	ResumeEvent string
	// ReopenWith, if set, names the workflow that takes over when a completed
	// run is reopened.
	ReopenWith          string
	CompletionPromise   string
	CancellationPromise string
	RequiredEvents      []string
	EnforceHatScope     bool
	Persistent          bool

	MaxIterations          int
	MaxRuntime             time.Duration
	MaxCostUSD             float64 // 0 is no cap
	MaxConsecutiveFailures int
	StallLimit             int // 0 is off
	RefusalLimit           int // 0 is off

	Cooldown    time.Duration
	IdleTimeout time.Duration // 0 is off
	// NoExtraUsage forbids paying for more than a subscription includes.
	NoExtraUsage bool
	// ProviderPatience bounds the wait for a provider that states no reset time.
	ProviderPatience time.Duration
	// ProviderBackoff is the first such wait; each later one is longer.
	ProviderBackoff time.Duration
}

// Backpressure holds the checks that ralph makes for itself.
type Backpressure struct {
	Gates []Gate
	// Protect lists globs of files that no hat may change.
	Protect []string
}

// A Gate is a shell command that must succeed before a topic is accepted.
type Gate struct {
	Name    string
	Command string
	// OnFail is advice for the hat, shown beside the command's output.
	OnFail string
	// On lists topic patterns. It defaults to the completion promise.
	On      []string
	Timeout time.Duration
}
