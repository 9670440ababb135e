package web

import (
	"net/http"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/view/report"
)

// A reviewView answers "may I merge this?".
type reviewView struct {
	*report.Report
	Head    head
	Allowed map[string]bool
	Files   []diffFile
	// NoDiff says why there are no files to show.
	NoDiff error
}

func (s *Server) reviewPage(r *http.Request) (page, error) {
	run, err := s.caller.Find(r.PathValue("run"))
	return page{runAddress(run.ID) + "/review", "review", s.whenChanged(run, s.review)}, err
}

func (s *Server) review(run ops.Run) (*frame, error) {
	r, err := run.Report(time.Now())
	if err != nil {
		return nil, err
	}
	v := &reviewView{Report: r, Head: head{Status: r.Status, Prompt: r.Prompt, Queued: run.Queued(), Tab: "review"}}
	if len(r.Questions) > 0 {
		if v.Head.Asked, err = run.Questions(); err != nil {
			return nil, err
		}
	}
	if v.Allowed, err = run.Allowed(); err != nil {
		return nil, err
	}
	patch, err := run.Diff()
	v.Files, v.NoDiff = splitDiff(patch), err
	return s.frame(v.Head.title()+" · review", v, "head", "verdict", "report", "diff")
}

// Open reports a change that no person or reviewer has approved.
func (v *reviewView) Open(c job.TestChange) bool {
	return c.Status != job.Approved && c.Digest != "" && !v.Allowed[c.Digest]
}
