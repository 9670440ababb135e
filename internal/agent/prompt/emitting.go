package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
)

// emitting tells the agent how to publish, and what.
func (p Parts) emitting() string {
	var text strings.Builder
	topics := slices.DeleteFunc(slices.Clone(p.Turn.Permit.Topics), func(t string) bool { return t == "*" })
	if len(topics) > 0 {
		text.WriteString("Report by running `ralph emit TOPIC \"what happened\"` in the shell, then stop. Your topics:\n")
		for _, topic := range topics {
			text.WriteString("- " + strings.Join(p.describe(topic), " ") + "\n")
		}
	}
	if p.sendsJSON(topics) {
		text.WriteString("JSON that holds an apostrophe goes in a here-document: `ralph emit TOPIC --json --stdin <<'END'`.\n")
	}
	occasion := "If only a person can settle something"
	if p.Run.Auto {
		occasion = "Nobody is watching, so decide what you can. If no work can go on without a person"
	}
	fmt.Fprintf(&text, "%s, run `ralph emit %s \"your question\"` and stop.", occasion, eventloop.TopicQuestion)
	return text.String()
}

// sendsJSON reads the instructions as they were written, so that a task's text cannot change the prompt's stable start.
func (p Parts) sendsJSON(topics []string) bool {
	return strings.Contains(p.hat().Agent.Instructions.Source, "--json") ||
		slices.ContainsFunc(topics, func(t string) bool { return p.Workflow.Topics[t].Schema != nil })
}

func (p Parts) describe(topic string) []string {
	w := p.Workflow
	words := []string{"`" + topic + "`"}
	if about := w.Topics[topic].Description; about != "" {
		words = append(words, strings.TrimSpace(about))
	}
	if topic == w.Loop.CompletionPromise {
		words = append(words, "Ends the run: only when the whole objective is met.")
	}
	if schema := w.Topics[topic].Schema; schema != nil {
		words = append(words, "Send with `--json '…'`, to fit:", schema.String())
	}
	if gates := gatesOn(w, topic); len(gates) > 0 {
		words = append(words, "ralph first runs", strings.Join(gates, ", ")+".")
	}
	if !p.Turn.Worker && takesWaves(w, topic) {
		words = append(words, "For several at once: `ralph wave emit "+topic+" --payloads A B`.")
	}
	return words
}

func gatesOn(w *hats.Workflow, topic string) (commands []string) {
	for _, gate := range w.Backpressure.Gates {
		if hats.MatchAny(gate.On, topic) {
			commands = append(commands, "`"+strings.TrimSpace(gate.Command)+"`")
		}
	}
	return commands
}

// laterGates names the gates that the work will meet on another hat's topic.
func (p Parts) laterGates() (lines []string) {
	for _, gate := range p.Workflow.Backpressure.Gates {
		own := slices.ContainsFunc(p.Turn.Permit.Topics, func(topic string) bool { return hats.MatchAny(gate.On, topic) })
		if !own {
			lines = append(lines, "The finished work must pass this gate, which ralph runs: `"+strings.TrimSpace(gate.Command)+"`")
		}
	}
	return lines
}

func takesWaves(w *hats.Workflow, topic string) bool {
	return slices.ContainsFunc(w.Hats, func(h *hats.Hat) bool {
		return h.Agent != nil && h.Agent.Concurrency > 1 && hats.MatchAny(h.Triggers, topic)
	})
}
