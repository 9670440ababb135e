// Package findings keeps a review from round to round: what each reviewer
// raised, what the fixer replied, and who closed what.
package findings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Finding is a point with its history.
type Finding struct {
	job.Finding
	// Rounds lists the rounds in which it was raised.
	Rounds   []int
	Answers  []Answer
	ClosedBy string
}

// An Answer is a reply, the round that it followed, and the commit of its fix.
type Answer struct {
	Reply
	Round  int
	Commit string
}

func (f *Finding) blocks() bool { return f.ClosedBy == "" && f.Severity != Info }

// A Review is the state of one named review.
type Review struct {
	Name  string
	Round int
	// Opinions are those of the latest round.
	Opinions []Opinion
	Findings []*Finding
}

// An Entry is one thing that happened to a review. One of its fields is set.
type Entry struct {
	Round   []Opinion `json:"round,omitzero"`
	Replies []Reply   `json:"replies,omitempty"`
	// Commit holds the fixes that were in no commit until now.
	Commit string `json:"commit,omitempty"`
	// Close lists findings that a person closed.
	Close []string `json:"close,omitempty"`
}

func (r *Review) apply(e Entry) {
	if e.Round != nil {
		r.takeRound(e.Round)
	}
	for _, reply := range e.Replies {
		if f := r.Find(reply.ID); f != nil {
			f.Answers = append(f.Answers, Answer{Reply: reply, Round: r.Round})
		}
	}
	if e.Commit != "" {
		r.takeCommit(e.Commit)
	}
	r.close(e.Close, "a person")
}

// takeRound closes first, so that what any reviewer raises again stays open.
func (r *Review) takeRound(opinions []Opinion) {
	r.Opinions = opinions
	if r.Unreviewed() {
		return
	}
	r.Round++
	for _, o := range opinions {
		r.close(o.Closed, o.Source)
		if o.Verdict == Approved {
			r.close(r.ids(func(f *Finding) bool { return f.blocks() && f.Source == o.Source }), o.Source)
		}
	}
	for _, o := range opinions {
		for i, point := range o.Findings {
			o.Findings[i].ID = r.raise(point, o.Source).ID
		}
	}
}

func (r *Review) raise(point Point, source string) *Finding {
	f := r.earlier(point, source)
	if f == nil {
		f = &Finding{Finding: job.Finding{ID: fmt.Sprintf("F%d", len(r.Findings)+1), Source: source, Text: point.Text}}
		r.Findings = append(r.Findings, f)
	}
	raisedAlready := slices.Contains(f.Rounds, r.Round)
	if !raisedAlready {
		f.Rounds = append(f.Rounds, r.Round)
	}
	if !raisedAlready || slices.Index(severities, point.Severity) < slices.Index(severities, f.Severity) {
		f.Severity = point.Severity
	}
	if point.Text != "" && !strings.Contains(f.Text, point.Text) {
		f.Text += fmt.Sprintf("\nRound %d, %s: %s", r.Round, source, point.Text)
	}
	f.ClosedBy = ""
	return f
}

var severities = []string{Critical, Warning, Info}

// earlier returns the finding that a point repeats. An id counts only if it
// comes from an earlier round: reviewers make up ids of their own.
func (r *Review) earlier(point Point, source string) *Finding {
	if f := r.Find(point.ID); f != nil && f.Rounds[0] < r.Round {
		return f
	}
	return r.first(func(f *Finding) bool {
		return f.Source == source && (f.Text == point.Text || strings.HasPrefix(f.Text, point.Text+"\n"))
	})
}

func (r *Review) close(ids []string, by string) {
	for _, id := range ids {
		if f := r.Find(id); f != nil && f.ClosedBy == "" {
			f.ClosedBy = by
		}
	}
}

func (r *Review) takeCommit(commit string) {
	for _, f := range r.Findings {
		for i, answer := range f.Answers {
			if answer.Fixed && answer.Commit == "" {
				f.Answers[i].Commit = commit
			}
		}
	}
}

// Find returns the finding with that id, or nil.
func (r *Review) Find(id string) *Finding {
	return r.first(func(f *Finding) bool { return strings.EqualFold(f.ID, strings.TrimSpace(id)) })
}

func (r *Review) first(keep func(*Finding) bool) *Finding {
	if at := slices.IndexFunc(r.Findings, keep); at >= 0 {
		return r.Findings[at]
	}
	return nil
}

func (r *Review) where(keep func(*Finding) bool) []*Finding {
	return lists.Filter(r.Findings, keep)
}

func (r *Review) ids(keep func(*Finding) bool) []string {
	var ids []string
	for _, f := range r.where(keep) {
		ids = append(ids, f.ID)
	}
	return ids
}

// OpenIDs lists the findings that stand in the way of approval.
func (r *Review) OpenIDs() []string { return r.ids((*Finding).blocks) }

// Unreviewed reports that nobody said anything when last asked.
func (r *Review) Unreviewed() bool {
	return !slices.ContainsFunc(r.Opinions, func(o Opinion) bool { return !o.isEmpty() })
}

// NeedsWork reports an open finding or a rejection.
func (r *Review) NeedsWork() bool { return len(r.OpenIDs())+len(r.sources(Rejected)) > 0 }

// Approved reports that every reviewer approved and nothing is open.
func (r *Review) Approved() bool {
	return !r.Unreviewed() && !r.NeedsWork() && len(r.sources(NoVerdict)) == 0
}

func (r *Review) sources(verdict string) []string {
	var sources []string
	for _, o := range r.Opinions {
		if o.Verdict == verdict {
			sources = append(sources, o.Source)
		}
	}
	return sources
}
