package prompt

import (
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/text/plain"
)

// answers gives each answer whole. A question may hold a test's whole output, so it is cut.
func answers(list []eventloop.Advice) string {
	const longestQuestion = 600
	var lines []string
	for _, a := range list {
		asked := "Asked"
		if a.Item != "" {
			asked += " about " + a.Item
		}
		answer := strings.TrimPrefix(strings.TrimSuffix(a.Choice, ".")+". "+a.Text, ". ")
		lines = append(lines, asked+": "+plain.Line(a.Question, longestQuestion)+"\n  Answer: "+answer)
	}
	return bullets(lines)
}
