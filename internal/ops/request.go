package ops

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/store/journal"
)

// A Request asks for a new run, or with Continue for more of an old one. It is
// one JSON value, so it can be stored, or handed to another process.
//
// A run keeps its workflow, prompt, Auto, Wait, Output and Night. To continue
// it, give only what is to change.
type Request struct {
	Config
	// Prompt is the text to work on, and PromptFile a file that holds it. With
	// neither, the workflow says.
	Prompt     string `json:"prompt,omitempty"`
	PromptFile string `json:"prompt_file,omitempty"`
	// Branch is the one to work on. It is made at HEAD if there is none of that
	// name. With Continue, the run moves there.
	Branch string `json:"branch,omitempty"`
	// PR opens a pull request once the run has completed. Its branch begins at the remote's base.
	PR bool `json:"pr,omitempty"`
	// NoTokens keeps the forges' tokens from agents, tests and commands. PR implies it.
	NoTokens bool `json:"no_tokens,omitempty"`
	// Auto takes each question's automatic answer.
	Auto *bool `json:"auto,omitempty"`
	// Wait stays until a question is answered.
	Wait   *bool  `json:"wait,omitempty"`
	Output Output `json:"output,omitempty"`
	Night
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
	// Reopen says what to change in the work of a run that has completed.
	Reopen string `json:"reopen,omitempty"`
	// files, if set, replace those that the run's workflow was loaded from.
	files []hats.File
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
	if r.Reserve != nil && (*r.Reserve < 0 || *r.Reserve >= 1) {
		return fmt.Errorf("the reserve is a share from 0 up to 1, not %g", *r.Reserve)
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

func (r Request) session(flags journal.Flags) eventloop.Session {
	return eventloop.Session{Installed: backend.Installed(), Step: r.Step, Until: flags.Until}
}

// flags returns those of a new run.
func (r Request) flags() journal.Flags { return r.flagsOver(journal.Flags{}) }

// flagsOver lays what the request gives over what a run has kept.
func (r Request) flagsOver(kept journal.Flags) journal.Flags {
	if r.Wait != nil {
		kept.Wait = *r.Wait
	}
	if r.Output != "" {
		kept.Quiet, kept.Verbose = r.Output == Quiet, r.Output == Verbose
	}
	if !r.Until.IsZero() || kept.Until.Before(time.Now()) {
		kept.Until = r.Until
	}
	if r.Reserve != nil {
		kept.Reserve = *r.Reserve
	}
	if r.PR && r.Continue == nil {
		kept.Pull = r.Branch
	}
	kept.NoTokens = kept.NoTokens || r.NoTokens || r.PR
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
	return r.flags()
}
