// Package forge is what ralph asks of GitHub, Gitea and Forgejo. Nothing here
// merges, closes or deletes.
//
// Every call reads or sets a state, so a caller compares, and repeats what was
// cut short. After an [UnavailableError] nothing is known, not even whether a
// write took effect. All text that comes back was written by anybody: see
// [Forge.MayWrite] before obeying it.
package forge

import (
	"context"
	"time"
)

// A Forge is one repository on a server. It is safe for concurrent use. Keep it
// between passes, since it remembers ETags and rate limits.
type Forge interface {
	Repository(ctx context.Context) (Repository, error)
	// MayWrite reports that a user can push to the repository.
	MayWrite(ctx context.Context, user string) (bool, error)

	// Issue returns an issue as it is now. A pull request is [ErrNotFound].
	Issue(ctx context.Context, number int) (Issue, error)
	// Labelled lists the open issues with a label, oldest first.
	Labelled(ctx context.Context, label string) ([]Issue, error)
	// AsLabelled returns an issue as it stood when it last got a label. If it may have
	// changed since, and the forge does not give the old text, the error is [ErrEdited].
	AsLabelled(ctx context.Context, number int, label string) (Labelling, error)

	// FindPull returns the open pull request from one of the repository's own
	// branches, or else the latest closed one, or else [ErrNotFound].
	FindPull(ctx context.Context, branch string) (Pull, error)
	Pull(ctx context.Context, number int) (Pull, error)
	OpenPull(ctx context.Context, branch string, p Proposal) (Pull, error)
	// EditPull makes a pull request match p. A new base retargets it.
	EditPull(ctx context.Context, number int, p Proposal) (Pull, error)

	// Checks returns one result for each check on a commit, by name. One that was
	// cancelled is left out, since it says nothing of the code and never will.
	Checks(ctx context.Context, commit string) ([]Check, error)
	// Log returns the end of a check's log, or "" if the forge has none.
	Log(ctx context.Context, c Check) (string, error)
	SetStatus(ctx context.Context, commit string, s Status) error

	// Comments lists what people have said on a pull request, oldest first. It
	// leaves out ralph's note, and reviews that are dismissed or not yet sent.
	Comments(ctx context.Context, number int) ([]Comment, error)
	// SetNote writes ralph's one comment on an issue or a pull request, or edits it.
	SetNote(ctx context.Context, number int, markdown string) error
}

// A Repository is as the token's owner sees it.
type Repository struct {
	DefaultBranch string
	// ReadOnly reports that a push is sure to be refused.
	ReadOnly bool
}

// An Issue is a piece of work that somebody has asked for.
type Issue struct {
	Number                   int
	URL, Author, Title, Body string
	Open                     bool
}

// A Labelling is an issue at the moment when somebody labelled it.
type Labelling struct {
	Issue
	By string
	At time.Time
}

// A Proposal is the part of a pull request that its author decides.
type Proposal struct {
	Base, Title, Body string
	Draft             bool
}

// A Pull is a pull request. Whether it conflicts is for git to say: forges work
// that out late.
type Pull struct {
	Proposal
	Number int
	URL    string
	State  PullState
	// Ended is when it was merged or closed, by the forge's clock.
	Ended time.Time
	// Head is the commit at the tip of Branch. It may lag a push by a moment.
	Branch, Head string
}

// A PullState says what has become of a pull request.
type PullState string

// The states.
const (
	Open   PullState = "open"
	Merged PullState = "merged"
	Closed PullState = "closed"
)

// A Status is a named result on a commit.
type Status struct {
	Name    string
	Result  Result
	Summary string
}

// A Result is how a check stands. One that was skipped has passed.
type Result string

// The results.
const (
	Pending Result = "pending"
	Passed  Result = "success"
	Failed  Result = "failure"
)

// A Check is a status or a job of CI.
type Check struct {
	Status
	// URL is for people. ralph never follows it.
	URL string

	// These lead to its log.
	job            int64
	commit, output string
}

// A Comment is a remark in the conversation, the text of a review, or a remark on a line.
type Comment struct {
	// ID is unique in its pull request.
	ID                string
	URL, Author, Body string
	At                time.Time
	// Verdict is set for the text of a review, unless that only comments.
	Verdict Verdict
	// Path, Line and Hunk place a remark on a line.
	Path string
	Line int
	Hunk string
}

// A Verdict is what a review concludes.
type Verdict string

// The verdicts.
const (
	Approved         Verdict = "approved"
	ChangesRequested Verdict = "changes requested"
)
