package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

var stateTones = map[history.State]tone{
	history.Running: accent, history.Waiting: warn, history.Paused: warn,
	history.Completed: good, history.Stopped: bad, history.Crashed: bad,
}

func (s *snapshot) badge() row {
	state, t := string(s.State), stateTones[s.State]
	if s.Core.Stopping && s.Live {
		state, t = "stopping", warn
	}
	return row{in(t.reversed(), " "+strings.ToUpper(state)+" ")}
}

func (s *snapshot) header(width int) row {
	used := row{in(dim, "turns "), in(strong, fmt.Sprint(s.Iterations)), in(dim, fmt.Sprintf("/%d · ", s.MaxIterations)), in(strong, s.runtime())}
	if s.Iterations > 0 {
		used = append(used, in(dim, " · "), in(strong, s.Cost()))
	}
	return spread(append(s.badge(), in(strong, " "+plain.Line(s.Prompt, width))), append(used, blank(1)).cut(width*2/3), width)
}

func (m *model) tabs() row {
	var names row
	for i, name := range tabNames {
		if tab(i) == m.tab {
			names = append(names, in(active, "["+name+"]"))
		} else {
			names = append(names, in(dim, " "+name+" "))
		}
	}
	return spread(names, progress(m.run.Items, m.width-names.width()-2), m.width)
}

func progress(p history.Progress, room int) row {
	const shortest, longest = 4, 40
	count := row{in(strong, fmt.Sprintf(" %d/%d", p.Done, p.Total)), in(dim, " items ")}
	if p.Failed > 0 {
		count = append(count, in(bad, fmt.Sprintf("%d failed ", p.Failed)))
	}
	cells := min(room-count.width(), longest)
	if p.Total == 0 || cells < shortest {
		return nil
	}
	done, ended, begun := cells*p.Done/p.Total, cells*(p.Done+p.Failed)/p.Total, cells*(p.Done+p.Failed+p.Running)/p.Total
	return append(row{
		in(good, strings.Repeat("━", done)), in(bad, strings.Repeat("━", ended-done)),
		in(accent, strings.Repeat("─", begun-ended)), in(dim, strings.Repeat("─", cells-begun)),
	}, count...)
}

// banner shows what needs a person, if anything does. It keeps its last rows,
// which say what to do, and cuts the text above them.
func (s *snapshot) banner(width, most int) []row {
	frame, text, advice := s.news()
	if frame.title == nil {
		return nil
	}
	room := most - frameHeight
	advice = lists.First(advice, room)
	frame.body = wrap(normal, strings.TrimSpace(text), width-frameWidth)
	if room -= len(advice); len(frame.body) > room {
		frame.body, frame.note = frame.body[:room], row{in(dim, "m shows it all")}
	}
	frame.body = append(frame.body, advice...)
	return frame.draw(width, len(frame.body)+frameHeight)
}

func (s *snapshot) news() (frame panel, text string, advice []row) {
	titled := func(t tone, title string) panel { return panel{title: row{in(t, title)}, edge: t} }
	ended := s.Core.Ending != nil || !s.Live
	switch questions := s.Core.Questions; {
	case !ended && s.Core.PausedBy != "":
		return titled(warn, "suspended by a hook"), s.Core.PausedBy, nil
	case len(questions) > 0 && (!ended || s.State == history.Waiting):
		title := named(questions[0].Hat, questions[0].Place) + " asks"
		if len(questions) > 1 {
			title += fmt.Sprintf(" (%d more wait)", len(questions)-1)
		}
		return titled(warn, title), questions[0].Text, choices(questions[0])
	case ended:
		return titled(stateTones[s.State], strings.ReplaceAll(s.Reason, "_", " ")), s.Detail, []row{{in(dim, "Next: "), in(strong, s.Next)}}
	case s.WakeAt != nil && !s.Core.Paused:
		return titled(warn, "waiting until "+s.WakeAt.Local().Format(time.DateTime)), s.Detail, nil
	}
	return panel{}, "", nil
}

// newsPage is the banner in full.
func (s *snapshot) newsPage() *page {
	frame, text, advice := s.news()
	if frame.title == nil {
		return nil
	}
	for _, r := range advice {
		text += "\n"
		for _, part := range r {
			text += part.text
		}
	}
	return &page{title: frame.title[0].text, text: text}
}

func choices(q eventloop.Question) (rows []row) {
	for i, choice := range q.Choices {
		rows = append(rows, row{in(active, fmt.Sprintf("%d ", i+1)), in(strong, choice.Topic), in(dim, "  "+choice.Description)})
	}
	return rows
}

func (m *model) footer() (rows []row) {
	if m.prompt != nil {
		rows = append(rows, append(row{blank(1)}, m.prompt.draw(m.width-1)...))
	} else if m.flash != nil {
		rows = lists.First(wrap(m.flash[0].tone, m.flash[0].text, m.width-1), 2)
		for i := range rows {
			rows[i] = append(row{blank(1)}, rows[i]...)
		}
	}
	return append(rows, helpLine(m.keys(), m.width))
}

// keys lists those that do something now, each with its word, the most needed first.
func (m *model) keys() []string {
	switch s := m.run; {
	case m.prompt != nil && m.prompt.send == nil:
		return []string{"y when its work ends", "! now", "esc no"}
	case m.prompt != nil:
		return []string{"enter send", "esc cancel"}
	default:
		return slices.Concat(
			when(len(s.Core.Questions) > 0, "a answer"), when(m.page != nil, "esc back"),
			when(s.Live, "q detach"), when(!s.Live, "q quit"), when(s.State != history.Completed, "s steer"),
			when(s.Live && s.Held(), "p resume"), when(s.Live && !s.Held(), "p pause"), when(s.Live, "x stop"),
			[]string{"? keys", "←→ view", "↑↓ move"}, when(m.page == nil, "enter open"))
	}
}

func when(so bool, key string) []string {
	if so {
		return []string{key}
	}
	return nil
}

func helpLine(keys []string, width int) (r row) {
	for _, entry := range keys {
		key, word, _ := strings.Cut(entry, " ")
		if more := append(r, in(active, " "+key), in(dim, " "+word+" ")); more.width() <= width {
			r = more
		}
	}
	return r
}

func (m *model) keyHelp() string {
	interrupt := "close this view"
	if m.Interrupt != nil {
		interrupt = "interrupt the run"
	}
	return `← → tab 1-5   choose a view
↑ ↓ j k       choose a worker or an entry; also pgup, pgdown, g and G
enter, esc    open it in full, and go back
m             show the whole of a question or an ending
s             steer: give guidance for every later turn
a             answer: a choice's number or topic, then any text
p             pause; or end a pause, a hook's suspension or a quota wait
x             stop the run, so that it can be continued
q             close this view; the run goes on
ctrl+c        ` + interrupt + "\n\nThis is the run " + m.Run.ID + "."
}
