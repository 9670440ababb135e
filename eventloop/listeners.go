package eventloop

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
)

// listeners spares routing a look at every hat. Its lists are in file order.
type listeners struct {
	exact map[string][]*hats.Hat
	// wild holds the hats with a * in a trigger.
	wild []*hats.Hat
}

func listenersOf(w *hats.Workflow) listeners {
	all := listeners{exact: map[string][]*hats.Hat{}}
	for _, h := range w.Hats {
		for _, trigger := range h.Triggers {
			all.exact[trigger] = append(all.exact[trigger], h)
		}
		if slices.ContainsFunc(h.Triggers, func(trigger string) bool { return strings.Contains(trigger, "*") }) {
			all.wild = append(all.wild, h)
		}
	}
	return all
}

// at gives the hats that may have a trigger of some rank for a topic.
func (all listeners) at(rank int, topic string) []*hats.Hat {
	if rank == 0 {
		return all.exact[topic]
	}
	return all.wild
}
