package session

import (
	"strings"
	"time"

	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// saveReport returns what the ending says of the work. Failing to save the report
// does not change how the run ended.
func (s *Session) saveReport() report.Closing {
	w, past := s.Workspace, &history.Run{Run: s.Run, Player: s.Player, Totals: s.totals}
	r := s.report.Report(past, w.Repo, time.Now())
	closing := r.Closing()
	if err := r.Save(w, s.Run); err != nil {
		s.observer.Notice("the report could not be saved: " + err.Error())
		return closing
	}
	markdown, _ := report.Files(w, s.Run)
	closing.File = strings.TrimPrefix(markdown, w.Home()+"/")
	return closing
}
