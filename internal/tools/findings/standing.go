package findings

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
)

// A Standing is the state of a review, as a payload for the next hat.
type Standing struct {
	job.Outcome
	Approved  bool              `json:"approved"`
	Round     int               `json:"round"`
	Verdicts  map[string]string `json:"verdicts"`
	Questions []string          `json:"questions"`
	// History is Markdown: every finding, with its replies.
	History string `json:"history"`
}

// Standing describes the review as it stands.
func (r *Review) Standing() Standing {
	s := Standing{
		Outcome:  job.Outcome{Summary: r.Name + ": " + r.summary(), Review: r.Name, OpenFindings: []job.Finding{}},
		Approved: r.Approved(), Round: r.Round, History: r.History(),
		Verdicts: map[string]string{}, Questions: r.questions(),
	}
	for _, f := range r.where((*Finding).blocks) {
		s.OpenFindings = append(s.OpenFindings, f.Finding)
	}
	for _, o := range r.Opinions {
		s.Verdicts[o.Source] = o.Verdict
	}
	return s
}

// questions are those of the latest round, which nobody has answered.
func (r *Review) questions() []string {
	questions := []string{}
	for _, o := range r.Opinions {
		questions = append(questions, o.Questions...)
	}
	return questions
}

// summary says in a line whether the review is approved, and if not, why.
func (r *Review) summary() string {
	switch {
	case len(r.Opinions) == 0:
		return "not reviewed yet"
	case r.Approved() && len(r.questions()) > 0:
		return fmt.Sprintf("approved in round %d, with questions open", r.Round)
	case r.Approved():
		return fmt.Sprintf("approved in round %d", r.Round)
	}
	var reasons []string
	note := func(label string, list []string) {
		if len(list) > 0 {
			reasons = append(reasons, label+" "+strings.Join(list, ", "))
		}
	}
	note("open:", r.OpenIDs())
	note("rejected by", r.sources(Rejected))
	note("no verdict from", r.sources(NoVerdict))
	return "not approved (" + strings.Join(reasons, "; ") + ")"
}
