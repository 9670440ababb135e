package queue

import "github.com/ralph/ralph/internal/sys/git"

// Tending is what has happened on a pull request since it was opened.
type Tending struct {
	// Fate is "" while it is open.
	Fate   Fate    `json:"fate,omitempty"`
	Rounds []Round `json:"rounds,omitempty"`
	// Excused counts the rounds before a person last asked for more.
	Excused int `json:"excused,omitempty"`
	// Heard holds the keys of the comments and failures that need nothing more.
	Heard []string `json:"heard,omitempty"`
	// Remarks say why something is being left alone.
	Remarks []string `json:"remarks,omitempty"`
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
	// Request is what the agent is told. It is dropped when the round ends, and Paid then says that there was one.
	Request string `json:"request,omitempty"`
	Paid    bool   `json:"paid,omitempty"`

	// From and To are the branch's tips before and after. To is "" until the round has ended.
	From  string `json:"from"`
	To    string `json:"to,omitempty"`
	Reply string `json:"reply,omitempty"`
}

// A Cause is one thing that a round answers.
type Cause struct {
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
