package ops

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/store/journal"
)

// A Request asks for a new run, or with Continue for more of an old one. It is
// one JSON value, so it can be stored, or handed to another process.
//
// A run keeps its workflow, prompt, Auto, Wait and Output. To continue it,
// give only what is to change.
type Request struct {
	Config
	// Prompt is the text to work on, and PromptFile a file that holds it. With
	// neither, the workflow says.
	Prompt     string `json:"prompt,omitempty"`
	PromptFile string `json:"prompt_file,omitempty"`
	// Branch is the one to work on. It is made at HEAD if there is none of that
	// name. With Continue, the run moves there.
	Branch string `json:"branch,omitempty"`
	// Auto takes each question's automatic answer.
	Auto *bool `json:"auto,omitempty"`
	// Wait stays until a question is answered.
	Wait   *bool  `json:"wait,omitempty"`
	Output Output `json:"output,omitempty"`
	// Step ends the run after one activation.
	Step bool `json:"step,omitempty"`
	// Exclusive waits for a busy checkout, and makes no worktree.
	Exclusive bool `json:"exclusive,omitempty"`
	// SkipPreflight leaves out the checks that features.preflight turns on.
	SkipPreflight bool          `json:"skip_preflight,omitempty"`
	Continue      *Continuation `json:"continue,omitempty"`
}

// A Continuation names the run to go on with.
type Continuation struct {
	// Run is as [Caller.Find] takes it.
	Run string `json:"run,omitempty"`
	// Grants gives hats more activations.
	Grants map[string]int `json:"grants,omitempty"`
}

// Output says how much of a run is shown.
type Output string

// The amounts.
const (
	Quiet   Output = "quiet"
	Normal  Output = "normal"
	Verbose Output = "verbose"
)

func (r Request) check() error {
	if r.Prompt != "" && r.PromptFile != "" {
		return errors.New("give a prompt or a prompt file, not both")
	}
	if !slices.Contains([]Output{"", Quiet, Normal, Verbose}, r.Output) {
		return fmt.Errorf("the output is %s, %s or %s, not %q", Quiet, Normal, Verbose, r.Output)
	}
	if r.Continue != nil {
		for hat, n := range r.Continue.Grants {
			if n < 1 {
				return fmt.Errorf("a grant is of 1 activation or more, and that to %s is of %d", hat, n)
			}
		}
	}
	return nil
}

func (r Request) hasPrompt() bool { return r.Prompt != "" || r.PromptFile != "" }

func (r Request) session() eventloop.Session {
	return eventloop.Session{Installed: backend.Installed(), Step: r.Step}
}

// flagsOver lays what the request gives over what a run has kept.
func (r Request) flagsOver(kept journal.Flags) journal.Flags {
	if r.Wait != nil {
		kept.Wait = *r.Wait
	}
	if r.Output != "" {
		kept.Quiet, kept.Verbose = r.Output == Quiet, r.Output == Verbose
	}
	kept.OneBranch = kept.OneBranch || r.Branch != ""
	return kept
}

// Flags returns those that a request's run would have. Any fault with the run
// is left for [Caller.Start] to report.
func (c Caller) Flags(r Request) journal.Flags {
	if r.Continue != nil {
		if run, err := c.Find(r.Continue.Run); err == nil {
			if past, err := run.load(nil); err == nil {
				return r.flagsOver(past.Setup.Flags)
			}
		}
	}
	return r.flagsOver(journal.Flags{})
}
