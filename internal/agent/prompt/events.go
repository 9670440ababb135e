package prompt

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/lang/prose"
)

func (p Parts) events(events []eventloop.Event) string {
	var list strings.Builder
	for _, e := range events {
		list.WriteString("Event: " + e.Topic)
		if e.WaveID != "" {
			fmt.Fprintf(&list, " (%d of %d)", e.WaveIndex+1, e.WaveTotal)
		}
		list.WriteString(p.payload(e.Payload) + "\n")
	}
	return list.String()
}

// payload returns what follows the topic. It does not repeat what the prompt has said.
func (p Parts) payload(payload eventloop.Payload) string {
	// A shorter text, such as a file's name, may stand in the instructions by chance.
	const distinctive = 40
	text := readable(payload)
	switch {
	case text == "":
		return ""
	case payload.Text() == p.Run.Prompt:
		return " - the objective above"
	case (len(text) >= distinctive || strings.Contains(text, "\n")) && strings.Contains(p.Turn.Instructions, text):
		return " - as given above"
	case strings.HasPrefix(text, "# ") || text != payload.Text() && payload.Summary() == payload.Text():
		// A heading, or fields with no summary to lead them.
		return "\n" + text
	}
	return " - " + text
}

// readable leaves JSON as it was sent if that is short and has nothing escaped, since programs that pose as agents parse it.
func readable(payload eventloop.Payload) string {
	const short = 120
	sent := payload.Text()
	if _, isText := payload.Value().(string); isText || len(sent) <= short && !strings.Contains(sent, `\`) && payload.Summary() == sent {
		return sent
	}
	return prose.Of(payload.Value())
}
