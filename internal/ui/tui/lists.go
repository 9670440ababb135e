package tui

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
)

// A list is what a tab holds. Only the entries in sight are drawn.
type list struct {
	count int
	draw  func(i, width int) row
	open  func(i int) *page
}

func listOf[T any](entries []T, draw func(T, int) row, open func(T) *page) list {
	return list{
		count: len(entries),
		draw:  func(i, width int) row { return draw(entries[i], width) },
		open:  func(i int) *page { return open(entries[i]) },
	}
}

func (m *model) entries() list {
	s := m.run
	switch m.tab {
	case turnsTab:
		return listOf(s.Jobs, s.jobRow, jobPage)
	case eventsTab:
		return listOf(s.Events, eventRow, eventPage)
	case itemsTab:
		return listOf(s.Tree, itemRow, itemPage)
	case hatsTab:
		return listOf(s.Hats(), routesRow, hatPage)
	}
	return listOf(s.Current, s.jobRow, jobPage)
}

func (m *model) drawList(width, height int) []row {
	l := m.entries()
	frame := panel{title: row{in(strong, tabNames[m.tab])}, edge: dim, body: []row{{in(dim, "None so far.")}}}
	if l.count > 0 {
		frame.note, frame.body = row{in(dim, fmt.Sprintf("%d of %d", m.cursor+1, l.count))}, nil
	}
	for i, end := window(l.count, height-frameHeight, m.cursor); i < end; i++ {
		entry := l.draw(i, width-frameWidth).fit(width - frameWidth)
		for j := 0; i == m.cursor && j < len(entry); j++ {
			entry[j].tone = normal.reversed()
		}
		frame.body = append(frame.body, entry)
	}
	return frame.draw(width, height)
}

func named(name string, at eventloop.Place) string {
	if at.Scope == "" {
		return name
	}
	return name + " [" + at.Item + "]"
}

func jobTitle(j history.Job) string {
	switch j.Kind {
	case history.Turn:
		return fmt.Sprintf("#%d %s", j.Iteration, named(j.Hat, j.Place))
	case history.Command:
		return named(j.Hat, j.Place)
	}
	return named(j.Hat, j.Place) + " " + string(j.Kind)
}

// doer names a turn's backend, or another job's command.
func doer(j history.Job) string {
	if j.Kind == history.Turn {
		return backend.Agent{Name: j.Backend}.Label()
	}
	return j.Command
}

// jobFacts says what a job took.
func (s *snapshot) jobFacts(j history.Job) row {
	facts := s.took(j)
	if j.Usage.CostUSD > 0 {
		facts = j.Usage.Cost() + " · " + facts
	}
	return row{in(dim, facts)}
}

func (s *snapshot) jobRow(j history.Job, width int) row {
	result := in(topic, strings.Join(j.Topics, ", "))
	if j.Detail != "" {
		result = in(bad, j.Detail)
	}
	return spread(row{mark(j.Outcome), in(normal, jobTitle(j)+"  "), result}, s.jobFacts(j), width)
}

func jobPage(j history.Job) *page {
	return &page{title: jobTitle(j) + " · " + doer(j), text: j.Detail, job: j.ID, following: true}
}

func eventRow(e history.Event, _ int) row {
	r := row{in(dim, e.At.Local().Format(time.TimeOnly)+" "), in(topic, named(e.Topic, e.Place))}
	if e.Triggered != "" {
		r = append(r, in(normal, " → "+e.Triggered))
	}
	return append(r, in(dim, "  "+e.Payload.Summary()))
}

func eventPage(e history.Event) *page {
	text := fmt.Sprintf("from %s to %s\n\n%s", cmp.Or(e.Source, "ralph or a person"), cmp.Or(e.Triggered, "no hat"), readable(e.Payload))
	return &page{title: named(e.Topic, e.Place), text: text}
}

func readable(p eventloop.Payload) string {
	const longest = 256 << 10
	var indented bytes.Buffer
	text := p.Text()
	if json.Indent(&indented, []byte(text), "", "  ") == nil {
		text = indented.String()
	}
	return text[:min(len(text), longest)]
}

func itemRow(it live.Item, _ int) row {
	name := in(normal, it.Key)
	if it.Outcome == history.Working {
		name.tone = strong
	}
	r := row{blank(2 * it.Depth), mark(it.Outcome), name}
	if it.Reason != "" {
		r = append(r, in(dim, "  "+it.Reason))
	}
	return r
}

func itemPage(it live.Item) *page {
	return &page{title: it.Key, text: strings.TrimSpace(fmt.Sprintf("%s, in %s\n%s", it.Outcome, it.Hat, it.Reason)) + "\n\n" + readable(it.Value)}
}
