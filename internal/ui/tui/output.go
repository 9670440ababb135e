package tui

import (
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/view/live"
)

// lineRows draws a line. Only the agent's own words take more than one row.
func lineRows(l live.Line, width int) []row {
	switch {
	case l.Kind == stream.ToolCall:
		return []row{{in(accent, "▸ "+l.Tool+" "), in(normal, l.Text)}}
	case l.Kind == stream.ToolResult && l.Failed:
		return []row{{in(bad, "  "+l.Text)}}
	case l.Kind == stream.ToolResult:
		return []row{{in(dim, "  "+l.Text)}}
	case l.Kind == stream.Text:
		return wrap(normal, l.Text, width)
	}
	return wrap(warn, l.Text, width)
}

// lastRows draws as much of the end of some output as there is room for.
func lastRows(lines []live.Line, width, height int) (rows []row) {
	for i := len(lines) - 1; i >= 0 && len(rows) < height; i-- {
		rows = append(lineRows(lines[i], width), rows...)
	}
	return lists.Last(rows, height)
}
