package web

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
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
	v := &reviewView{Report: r}
	if v.Head, err = headOf(run, r.Status, r.Prompt, "review"); err != nil {
		return nil, err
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

// A jobView is one turn, command or run of the gates.
type jobView struct {
	*history.Job
	Head  head
	Told  string
	Lines []live.Line
}

func (s *Server) jobPage(r *http.Request) (page, error) {
	id, err := strconv.Atoi(r.PathValue("job"))
	if err != nil {
		return noPage(r)
	}
	run, err := s.caller.Find(r.PathValue("run"))
	draw := func(run ops.Run) (*frame, error) { return s.job(run, id) }
	return page{fmt.Sprint(runAddress(run.ID), "/jobs/", id), "job", s.whenChanged(run, draw)}, err
}

func (s *Server) job(run ops.Run, id int) (*frame, error) {
	r, err := run.Report(time.Now())
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(r.Jobs, func(j *history.Job) bool { return j.ID == id })
	if at < 0 {
		return nil, fmt.Errorf("%w: the run has no job %d", errNoPage, id)
	}
	told, _ := os.ReadFile(run.JobFile(id, "prompt")) // only a turn has one
	v := &jobView{Job: r.Jobs[at], Told: string(told), Lines: live.Output(run.Run, id)}
	if v.Head, err = headOf(run, r.Status, r.Prompt, "job"); err != nil {
		return nil, err
	}
	return s.frame(v.Title(), v, "head", "log")
}

func headOf(run ops.Run, status history.Status, prompt, tab string) (h head, err error) {
	h = head{Status: status, Prompt: prompt, Queued: run.Queued(), Tab: tab}
	if len(status.Questions) > 0 {
		h.Asked, err = run.Questions()
	}
	return h, err
}

// whenChanged is the source of a page that is drawn from the whole of a run.
func (s *Server) whenChanged(run ops.Run, draw func(ops.Run) (*frame, error)) source {
	return func(ctx context.Context, show func(*frame)) error {
		var drawn *ops.Stamp
		return s.poll(ctx, func(acted bool) error {
			stamp := run.Stamp()
			if drawn != nil && *drawn == stamp && !acted {
				return nil
			}
			// Its working copy may have come or gone.
			found, err := s.caller.Find(run.ID)
			if err != nil {
				return err
			}
			f, err := draw(found)
			if drawn = &stamp; err == nil {
				show(f)
			}
			return err
		})
	}
}
