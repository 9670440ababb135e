package session

import (
	"strings"
	"time"

	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// saveReport returns where the report is, or "". Failing to save it does not
// change how the run ended.
func (s *Session) saveReport() string {
	w, past := s.Workspace, &history.Run{Run: s.Run, Player: s.Player, Totals: s.totals}
	if err := s.report.Report(past, w.Repo, time.Now()).Save(w, s.Run); err != nil {
		s.observer.Notice("the report could not be saved: " + err.Error())
		return ""
	}
	markdown, _ := report.Files(w, s.Run)
	return strings.TrimPrefix(markdown, w.Home()+"/")
}
