package parts

import (
	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// An Interface is what the user of a part must know of it.
type Interface struct {
	Description string    `json:"description"`
	Inputs      []Input   `json:"inputs"`
	Outcomes    []Outcome `json:"outcomes"`
}

// An Input is a value that `with` may give.
type Input struct {
	Name        string `json:"name"`
	Default     any    `json:"default"`
	Required    bool   `json:"required"`
	Description string `json:"description"`
}

// An Outcome is a topic that a part ends in.
type Outcome struct {
	Topic       string `json:"topic"`
	Description string `json:"description"`
}

// Describe reads the interface of a part that is known to load.
func Describe(name, text string) (Interface, error) {
	root, fault := yamltree.ParseMapping(name, text)
	if fault != nil {
		return Interface{}, fault
	}
	part := Interface{Description: root.Get("description").Str(), Inputs: []Input{}, Outcomes: []Outcome{}}
	for name, input := range root.Get("inputs").All() {
		value := defaultOf(input)
		part.Inputs = append(part.Inputs, Input{name.Text, value.Data(), value == nil, input.Get("description").Str()})
	}
	if outcomes := root.Get("outcomes"); outcomes != nil {
		grammar.Part.Field("outcomes").Conform(outcomes, "outcomes", false)
		for topic, outcome := range outcomes.All() {
			part.Outcomes = append(part.Outcomes, Outcome{topic.Text, outcome.Get("description").Str()})
		}
	}
	return part, nil
}

// defaultOf gives nil for a required input. It reads one that is not conformed,
// which would lose a default of null.
func defaultOf(input *node) *node {
	if input.Kind == yamltree.Map || input.Kind == yamltree.Null {
		return input.Get("default")
	}
	return input
}
