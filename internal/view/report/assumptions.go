package report

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/journal"
)

// An Assumption is something that an agent says it took for granted.
type Assumption struct {
	Hat  string `json:"hat"`
	Item string `json:"item,omitempty"`
	Text string `json:"text"`
}

// noteAssumptions reads `assumptions`, a list or one text, in the events of a turn.
func (c *Collector) noteAssumptions(step journal.Step, turn eventloop.StartTurn) {
	const most = 200
	for _, e := range step.Finished.Events {
		if !strings.Contains(string(e.Payload), `"assumptions"`) {
			continue
		}
		var one struct{ Assumptions string }
		var many struct{ Assumptions []string }
		// A payload of any other shape lists none.
		_, _ = json.Unmarshal([]byte(e.Payload), &one), json.Unmarshal([]byte(e.Payload), &many)
		for _, text := range append(many.Assumptions, one.Assumptions) {
			text = strings.TrimSpace(text)
			if text != "" && len(c.assumed) < most && !slices.ContainsFunc(c.assumed, func(a Assumption) bool { return a.Text == text }) {
				c.assumed = append(c.assumed, Assumption{turn.Hat, turn.Item, text})
			}
		}
	}
}
