package hats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// coordinator builds the hat that an unversioned workflow falls back on.
func (l *loader) coordinator() *Hat {
	w := l.w
	id := "ralph"
	for w.Hat(id) != nil {
		id += "_"
	}
	instructions, publishes := w.plainLoop(), []string{"*"}
	if len(w.Hats) > 0 {
		instructions, publishes = w.delegation(), w.triggers()
	}
	timeout := &node{Value: grammar.Hat.Field("timeout").Default, Kind: yamltree.Scalar}
	return &Hat{
		ID:          id,
		Name:        "Ralph",
		Description: "Decides what happens next when no hat has anything to do",
		Timeout:     timeout.Duration(),
		Agent: &Agent{
			Instructions: constant(instructions, Position{}),
			Publishes:    publishes,
			Backends:     w.Backends,
			Concurrency:  1,
			Scratchpad:   w.Core.Scratchpad,
		},
	}
}

// triggers lists what wakes each hat, but for the promises, which wake none.
func (w *Workflow) triggers() []string {
	var all []string
	for _, h := range w.Hats {
		all = append(all, h.Triggers...)
	}
	return slices.DeleteFunc(unique(all), func(topic string) bool {
		return topic == w.Loop.CompletionPromise || topic == w.Loop.CancellationPromise
	})
}

func (w *Workflow) plainLoop() string {
	return fmt.Sprintf(`You work on the objective in turns, and start each turn with no memory of the last.
See what is done already, pick the most important piece that is not, finish it and check it.
Then note what you did and what is left, for your next turn, and stop.
Emit %s only when you have checked that the whole objective is met.
`, w.Loop.CompletionPromise)
}

func (w *Workflow) delegation() string {
	var text strings.Builder
	text.WriteString("No hat has anything to do, so you choose who goes next. Do not do their work.\n" +
		"See how far the objective has come, then emit one trigger, with a payload that says what is needed.\n\n")
	for _, h := range w.Hats {
		if len(h.Triggers) == 0 {
			continue
		}
		fmt.Fprintf(&text, "- %s takes %s", h.ID, strings.Join(h.Triggers, ", "))
		if summary, _, _ := strings.Cut(h.Description, "\n"); summary != "" {
			text.WriteString(": " + summary)
		}
		text.WriteString("\n")
	}
	if owners := w.Owners(); len(owners) > 0 {
		fmt.Fprintf(&text, "\nYou cannot end the run. If all is done, hand over to %s, which can.\n", owners[0].ID)
	} else {
		fmt.Fprintf(&text, "\nEmit %s only when you have checked that the whole objective is met.\n", w.Loop.CompletionPromise)
	}
	return text.String()
}
