// Package journal stores a run: one line of JSON for each input to the core,
// with the facts that the runner saw beside it. Replaying these rebuilds the
// run's state. Inputs from other processes wait in an [Inbox] to be journalled.
package journal

import (
	"encoding/json"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/charset"
)

// Format is the version of the journals that this program writes.
const Format = 1

// A Record is one line of a journal.
type Record struct {
	// Format is set on the first record.
	Format int       `json:"format,omitempty"`
	Seq    int       `json:"seq"`
	At     time.Time `json:"at"`
	Input

	// Setup goes with Started and Resumed.
	Setup *Setup `json:"setup,omitempty"`
	// Message names the inbox file that brought the input, so it is taken once.
	Message string `json:"message,omitempty"`
	Turn    *Turn  `json:"turn,omitempty"`
	Gates   []Gate `json:"gates,omitempty"`
	Hook    *Hook  `json:"hook,omitempty"`
	Tree    *Tree  `json:"tree,omitempty"`
	// Checkout is the checkout as a job in a worktree found it on ending.
	Checkout *Tree  `json:"checkout,omitempty"`
	Stand    *Stand `json:"stand,omitempty"`
	// Terms lists what a turn did to the spec, the criteria or the configuration.
	Terms []TermChange `json:"terms,omitempty"`
	// Rewound marks the records that a rewind has ended the journal with.
	Rewound bool `json:"rewound,omitempty"`
	// Base goes with Resumed. It is the commit that the whole of the work is
	// compared with from now on, because others' work has been merged in.
	Base string `json:"base,omitempty"`
	// Refused goes with Started.
	Refused *Refusal `json:"refused,omitempty"`
	// Notes maps each scratchpad or task file that changed to its new content's
	// hash, or to "" if it is gone.
	Notes   map[string]string `json:"notes,omitempty"`
	Notices []string          `json:"notices,omitempty"`
}

// ChangedPaths is the set of paths that a run's jobs have changed, in any tree.
type ChangedPaths map[string]bool

// Add takes in those that a record tells of.
func (c ChangedPaths) Add(r Record) {
	for _, tree := range []*Tree{r.Tree, r.Checkout} {
		if tree == nil {
			continue
		}
		for _, paths := range tree.Changed {
			for _, path := range paths {
				c[path] = true
			}
		}
	}
}

// Input holds one [eventloop.Input], under its stored name.
type Input struct {
	Started   *eventloop.Started   `json:"started,omitempty"`
	Resumed   *eventloop.Resumed   `json:"resumed,omitempty"`
	Finished  *eventloop.Finished  `json:"finished,omitempty"`
	Guidance  *eventloop.Guidance  `json:"guidance,omitempty"`
	Withdrawn *eventloop.Withdrawn `json:"withdrawn,omitempty"`
	Amended   *eventloop.Amended   `json:"amended,omitempty"`
	Answer    *eventloop.Answer    `json:"answer,omitempty"`
	Injected  *eventloop.Injected  `json:"injected,omitempty"`
	Stop      *eventloop.Stop      `json:"stop,omitempty"`
	Pause     *eventloop.Pause     `json:"pause,omitempty"`
	RetryNow  *eventloop.RetryNow  `json:"retry_now,omitempty"`
	Confirm   *eventloop.Confirm   `json:"confirm,omitempty"`
}

// Unwrap returns the input. If none is set it returns a Tick.
func (in Input) Unwrap() eventloop.Input {
	switch {
	case in.Started != nil:
		return *in.Started
	case in.Resumed != nil:
		return *in.Resumed
	case in.Finished != nil:
		return *in.Finished
	case in.Guidance != nil:
		return *in.Guidance
	case in.Withdrawn != nil:
		return *in.Withdrawn
	case in.Amended != nil:
		return *in.Amended
	case in.Answer != nil:
		return *in.Answer
	case in.Injected != nil:
		return *in.Injected
	case in.Stop != nil:
		return *in.Stop
	case in.Pause != nil:
		return *in.Pause
	case in.RetryNow != nil:
		return *in.RetryNow
	case in.Confirm != nil:
		return *in.Confirm
	}
	return eventloop.Tick{}
}

// Setup freezes what a session was started with.
type Setup struct {
	// Sources is nil on a resume that changed no file, flag or param.
	Sources *hats.Sources `json:"sources,omitempty"`
	Flags   Flags         `json:"flags"`
	// Version is the version of ralph that ran the session.
	Version string `json:"version,omitempty"`
}

// Flags holds the flags of `ralph run` that are not settings of the workflow.
type Flags struct {
	Wait    bool `json:"wait,omitempty"`
	Quiet   bool `json:"quiet,omitempty"`
	Verbose bool `json:"verbose,omitempty"`
	// OneBranch says that the user has named the run's branch.
	OneBranch bool `json:"one_branch,omitempty"`
	// Until is the time from which no turn starts.
	Until time.Time `json:"until,omitzero"`
	// Reserve is the share of a subscription's window that is left to the user, from 0 to 1.
	Reserve float64 `json:"reserve,omitempty"`
	// Pull is the branch for which a pull request is opened once the run has completed.
	Pull string `json:"pull,omitempty"`
	// NoTokens keeps the forges' tokens from all that the run starts, but for its hooks.
	NoTokens bool `json:"no_tokens,omitempty"`
}

// Turn holds what is known of an agent's turn beyond what the core needs.
type Turn struct {
	// Backend is the one that ran, with `auto` resolved.
	Backend string `json:"backend"`
	// Each token is in exactly one of the three counts.
	InputTokens  int64 `json:"input_tokens,omitempty"`
	CachedTokens int64 `json:"cached_tokens,omitempty"`
	OutputTokens int64 `json:"output_tokens,omitempty"`
	// Estimated marks a cost worked out from the user's prices, and Unpriced a
	// turn whose cost nobody knows.
	Estimated bool `json:"estimated,omitempty"`
	Unpriced  bool `json:"unpriced,omitempty"`
	// Resumed marks a turn that went on with the conversation of the try before.
	Resumed bool `json:"resumed,omitempty"`
	// Conversation is set if the turn was cut short or emitted nothing, and the CLI can take it up.
	Conversation *backend.Conversation `json:"conversation,omitempty"`
	// Uncounted marks a turn that used more tokens than its CLI told of.
	Uncounted bool `json:"uncounted,omitempty"`
}

// A Gate is one gate that ran.
type Gate struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	Exit    int    `json:"exit"`
	Passed  bool   `json:"passed"`
	// Outcome is what `ralph prove` filed, if the gate ran it.
	Outcome *job.Outcome `json:"outcome,omitempty"`
}

// A Hook is one lifecycle hook that ran.
type Hook struct {
	Phase   string `json:"phase"`
	Name    string `json:"name"`
	Failure string `json:"failure,omitempty"`
	// Waived reports that it failed, and that a person let the run go on.
	Waived bool `json:"waived,omitempty"`
	// Metadata is what it left for later hooks.
	Metadata json.RawMessage `json:"metadata,omitempty"`
}

// A Stand is where a run belongs in one working tree. It is recorded when it changes.
type Stand struct {
	// Worktree is as in [Tree], and Repository is that tree's top. With none,
	// the run began in the middle of a merge or rebase, and stands nowhere yet.
	Worktree   string `json:"worktree,omitempty"`
	Repository string `json:"repository"`
	// Branch is "" on a detached HEAD, and Commit before the first commit.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Made lists the commits that have become the run's own since the last stand.
	Made []string `json:"made,omitempty"`
	// Unfinished says that the workflow is in the middle of a merge or rebase.
	Unfinished bool `json:"unfinished,omitempty"`
}

// A Tree is a snapshot of a working tree. Paths are relative to its top.
type Tree struct {
	// Worktree is an [eventloop.Place.Worktree]; "" is the checkout.
	Worktree string `json:"worktree,omitempty"`
	Commit   string `json:"commit"`
	Head     string `json:"head,omitempty"`
	// Changed lists, by scope, what jobs changed since the snapshot before.
	Changed map[string]charset.Names `json:"changed,omitempty"`
	// Theirs, when not nil, says that the user made the changes since that
	// snapshot, and lists all their uncommitted paths.
	Theirs charset.Names `json:"theirs,omitzero"`
	// PutBack lists those of them that the job wiped, and ralph restored.
	PutBack charset.Names `json:"put_back,omitempty"`
}
