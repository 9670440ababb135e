package tui

import (
	"slices"
	"strings"
)

// A panel is a frame with a title on its top edge, and a note at that edge's right.
type panel struct {
	title, note row
	edge        tone
	body        []row
}

// A frame and its padding take this much.
const (
	frameWidth  = 4
	frameHeight = 2
)

// draw returns exactly height rows of exactly width cells.
func (p panel) draw(width, height int) []row {
	inner := width - frameWidth
	rows := []row{p.top(width)}
	for i := range height - frameHeight {
		var body row
		if i < len(p.body) {
			body = p.body[i]
		}
		rows = append(rows, slices.Concat(row{in(p.edge, "│ ")}, body.fit(inner), row{in(p.edge, " │")}))
	}
	return append(rows, row{in(p.edge, "╰"+strings.Repeat("─", width-2)+"╯")})
}

func (p panel) top(width int) row {
	room := width - frameWidth
	var note row
	if len(p.note) > 0 {
		note = padded(p.note.cut(room/2 - 2))
	}
	title := padded(p.title.cut(room - note.width() - 2))
	rule := in(p.edge, strings.Repeat("─", max(0, room-title.width()-note.width())))
	return slices.Concat(row{in(p.edge, "╭─")}, title, row{rule}, note, row{in(p.edge, "─╮")})
}

func padded(r row) row { return slices.Concat(row{blank(1)}, r, row{blank(1)}) }

func beside(left, right []row) []row {
	for i := range left {
		left[i] = slices.Concat(left[i], right[i])
	}
	return left
}

// window returns the bounds of at most size of total things, around one of them.
func window(total, size, around int) (from, to int) {
	from = max(0, min(around-size/2, total-size))
	return from, min(total, from+size)
}
