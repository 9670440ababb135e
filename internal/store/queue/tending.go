package queue

import (
	"cmp"
	"slices"

	"github.com/ralph/ralph/internal/sys/git"
)

// Tending is what has happened on a pull request since it was opened.
type Tending struct {
	// Fate is "" while it is open.
	Fate   Fate    `json:"fate,omitempty"`
	Rounds []Round `json:"rounds,omitempty"`
	// Excused counts the rounds before a person last asked for more.
	Excused int `json:"excused,omitempty"`
	// Ignored holds the keys of the comments that ask nothing, or whose authors are not obeyed.
	Ignored []string `json:"ignored,omitempty"`
	// Replaces is the number of an earlier one, which the forge closed because its base was deleted.
	Replaces int `json:"replaces,omitempty"`
	// Remarks say why something is being left alone.
	Remarks []string `json:"remarks,omitempty"`
}

// Heard reports that the comment or failure with a key needs no further round.
func (t Tending) Heard(key string) bool {
	return slices.Contains(t.Ignored, key) || slices.ContainsFunc(t.Rounds, func(r Round) bool {
		return slices.ContainsFunc(r.Causes, func(c Cause) bool { return c.Key == key })
	})
}

// A Fate is how a pull request ended.
type Fate string

// The fates.
const (
	Merged Fate = "merged"
	Closed Fate = "closed"
)

// A Round is one piece of work that a pull request has called for. It is stored before it begins.
type Round struct {
	Causes []Cause `json:"causes"`
	// Base is the commit that the pull request's base was at.
	Base string `json:"base"`
	// Merge is a commit to take in first, if any. Draft is the result, once there is one.
	Merge string    `json:"merge,omitempty"`
	Draft git.Draft `json:"draft,omitzero"`
	// Squashed is the head of the entry below in a stack, if Merge has its changes and not its commits.
	Squashed string `json:"squashed,omitempty"`
	// Request is what the agent is told. It is dropped when the round ends, and Paid then says that there was one.
	Request string `json:"request,omitempty"`
	Paid    bool   `json:"paid,omitempty"`

	// From and To are the branch's tips before and after. To is "" until the round has ended.
	From  string `json:"from"`
	To    string `json:"to,omitempty"`
	Reply string `json:"reply,omitempty"`
}

// TakesTheirs reports that the round is for commits which somebody has pushed to the branch.
func (r Round) TakesTheirs() bool { return r.Merge != "" && r.Merge != r.Base }

// A Cause is one thing that a round answers.
type Cause struct {
	// Key is that of a comment or a failure.
	Key string `json:"key,omitempty"`
	// Text may quote anybody.
	Text string `json:"text"`
	URL  string `json:"url,omitempty"`
}

// Round returns the one that has not ended, or nil.
func (e Entry) Round() *Round {
	if e.Pull == nil || len(e.Pull.Rounds) == 0 || e.Pull.Rounds[len(e.Pull.Rounds)-1].To != "" {
		return nil
	}
	return &e.Pull.Rounds[len(e.Pull.Rounds)-1]
}

// DropRound forgets the one that has not ended, if there is one.
func (e *Entry) DropRound() {
	if e.Round() != nil {
		e.Pull.Rounds = e.Pull.Rounds[:len(e.Pull.Rounds)-1]
	}
}

// HasPull reports that a pull request has been opened, whatever has become of it.
func (e Entry) HasPull() bool { return e.Pull != nil && e.Pull.Number != 0 }

// Merged reports that its pull request is known to be.
func (e Entry) Merged() bool { return e.HasPull() && e.Pull.Fate == Merged }

// Delivered reports that the forge has been given the commit that was last proved.
func (e Entry) Delivered() bool {
	return e.Pull != nil && e.Proof != nil && e.Pull.Head == e.Proof.Head
}

// LastTip returns where its branch was last known to be, for one that has been deleted.
func (e Entry) LastTip() string {
	switch {
	case e.Proof != nil:
		return e.Proof.Head
	case e.Pull != nil:
		return cmp.Or(e.Pull.Head, e.From)
	}
	return e.From
}
