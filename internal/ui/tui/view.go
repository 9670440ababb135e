package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
)

const (
	leastWidth, leastHeight = 40, 12
	// sidebarFrom is the width from which the hats stand beside the output.
	sidebarFrom = 70
	// leastPanel is the height of a panel that is still worth reading.
	leastPanel = 5
)

func (m *model) View() tea.View {
	var lines []string
	for _, r := range m.screen() {
		lines = append(lines, r.cut(m.width).render())
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

func (m *model) screen() []row {
	switch {
	case m.run == nil:
		return []row{{in(dim, "Reading the run… (q leaves)")}}
	case m.width < leastWidth || m.height < leastHeight:
		return []row{m.run.badge(), {in(dim, fmt.Sprintf("needs %d×%d; q leaves", leastWidth, leastHeight))}}
	}
	top, bottom := []row{m.run.header(m.width), m.tabs()}, m.footer()
	room := m.height - len(top) - len(bottom)
	banner := m.run.banner(m.width, min(room-leastPanel+1, room*2/3))
	return slices.Concat(top, m.body(room-len(banner)), banner, bottom)
}

func (m *model) body(height int) []row {
	switch {
	case m.page != nil:
		return m.page.draw(m.width, height)
	case m.tab != liveTab:
		return m.drawList(m.width, height)
	case m.width < sidebarFrom:
		return m.workers(m.width, height)
	}
	const narrowest, widest = 26, 38
	side := min(max(m.width/4, narrowest), widest)
	return beside(m.run.sidebar(side, height), m.workers(m.width-side, height))
}

// sidebar gives the items up to a third of its height, and whatever the hats leave.
func (s *snapshot) sidebar(width, height int) []row {
	inner, forItems := width-frameWidth, 0
	if len(s.Tree) > 0 && height >= 3*leastPanel {
		forItems = min(len(s.Tree)+frameHeight, height/3)
	}
	hats := panel{title: row{in(strong, "Hats")}, edge: dim, body: topology(s.Hats(), inner, height-forItems-frameHeight)}
	if forItems == 0 {
		return hats.draw(width, height)
	}
	forItems = height - len(hats.body) - frameHeight
	items := panel{title: row{in(strong, "Items")}, edge: dim}
	first := slices.IndexFunc(s.Tree, func(it live.Item) bool { return it.Outcome != history.OK })
	if working := slices.IndexFunc(s.Tree, func(it live.Item) bool { return it.Outcome == history.Working }); working >= 0 {
		first = working
	}
	for i, end := window(len(s.Tree), forItems-frameHeight, first+1); i < end; i++ {
		items.body = append(items.body, itemRow(s.Tree[i], inner))
	}
	return append(hats.draw(width, height-forItems), items.draw(width, forItems)...)
}

// workers gives each running job a panel, as far as there is room around the chosen one.
func (m *model) workers(width, height int) (rows []row) {
	jobs := m.run.Current
	if len(jobs) == 0 {
		return panel{title: row{in(strong, "Output")}, edge: dim, body: []row{{in(dim, "No work has begun.")}}}.draw(width, height)
	}
	from, to := window(len(jobs), max(1, height/leastPanel), m.cursor)
	for i := from; i < to; i++ {
		share := (height - len(rows)) / (to - i)
		frame := m.run.worker(jobs[i], width-frameWidth, share-frameHeight)
		if len(jobs) > 1 && i == m.cursor {
			frame.edge, frame.note = accent, append(row{in(accent, fmt.Sprintf("%d of %d", i+1, len(jobs))), in(dim, " · ")}, frame.note...)
		}
		rows = append(rows, frame.draw(width, share)...)
	}
	return rows
}

func (s *snapshot) worker(j history.Job, width, height int) panel {
	frame := panel{
		title: row{mark(j.Outcome), in(strong, jobTitle(j)), in(dim, " "+doer(j))},
		note:  s.jobFacts(j), edge: dim, body: lastRows(s.Output[j.ID], width, height),
	}
	if frame.body == nil {
		frame.body = []row{{in(dim, "No output.")}}
	}
	return frame
}
