package run

import (
	"bufio"
	"os"
	"strings"

	"github.com/ralph/ralph/internal/engine/detach"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// attend reports whether the run should stay for an answer. On a terminal it
// takes answers as they are typed. It reads nothing before the first question,
// since a background job that reads its terminal is suspended.
func attend(s *session.Session, flags journal.Flags) bool {
	if child := detach.Self(); child != nil {
		leaveWhenUnderway(child, s)
		return flags.Wait || child.Mode == detach.Watched
	}
	if !cmdline.OnTerminal() {
		return flags.Wait
	}
	go func() {
		lines := bufio.NewScanner(os.Stdin)
		for range s.Asked() {
			cmdline.Notify("type your answer, then Enter")
			for lines.Scan() {
				choice, text, _ := strings.Cut(strings.TrimSpace(lines.Text()), " ")
				err := ops.Remote{Workspace: s.Workspace, Run: s.Run}.AnswerOldest("", []string{choice, text})
				if err == nil {
					break
				}
				cmdline.Notify(err.Error())
			}
		}
	}()
	return true
}
