package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/ralph/ralph/internal/view/live"
)

// A page is one thing in full: some text, or a job's output and why it failed.
type page struct {
	title string
	text  string
	job   int
	lines []live.Line

	// top is the first row shown, and bottom the furthest that it could be when
	// last drawn. following keeps the end in sight.
	top, bottom int
	following   bool
}

// jobOutput is that of a job which has ended.
type jobOutput struct {
	job   int
	lines []live.Line
}

func (m *model) load(job int) tea.Cmd {
	return func() tea.Msg { return jobOutput{job, live.Output(m.Run.Run, job)} }
}

func (p *page) scroll(by int) {
	p.top = max(0, min(p.top+by, p.bottom))
	p.following = p.job != 0 && p.top == p.bottom
}

func (p *page) draw(width, height int) []row {
	inner, room := width-frameWidth, height-frameHeight
	var rows []row
	for _, l := range p.lines {
		rows = append(rows, lineRows(l, inner)...)
	}
	if p.text != "" && p.job != 0 {
		rows = append(rows, wrap(bad, p.text, inner)...)
	} else if p.text != "" {
		rows = wrap(normal, p.text, inner)
	}
	p.bottom = max(0, len(rows)-room)
	if p.following || p.top > p.bottom {
		p.top = p.bottom
	}
	frame := panel{title: row{in(strong, p.title)}, edge: accent, body: rows[p.top:]}
	if p.bottom > 0 {
		frame.note = row{in(dim, fmt.Sprintf("%d–%d of %d", p.top+1, p.top+room, len(rows)))}
	}
	return frame.draw(width, height)
}
