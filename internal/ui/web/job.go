package web

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
)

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
	g, job, err := run.GlanceAt(id, time.Now())
	if err != nil {
		return nil, err
	} else if job == nil {
		return nil, fmt.Errorf("%w: the run has no job %d", errNoPage, id)
	}
	told, _ := os.ReadFile(run.JobFile(id, "prompt")) // only a turn has one
	v := &jobView{Job: job, Told: string(told), Lines: live.Output(run.Run, id)}
	v.Head = head{Status: g.Status.Status, Prompt: g.Prompt, Asked: g.Asked, Queued: run.Queued(), Tab: "job"}
	return s.frame(v.Title(), v, "head", "log")
}
