package eventloop

import (
	"errors"
	"strings"
)

// Amended gives the run a new prompt, at a person's word.
type Amended struct {
	Prompt string `json:"prompt"`
	// Guidance tells the agents of the change. As with any other, the run does
	// not complete until one has seen it.
	Guidance string `json:"guidance,omitempty"`
}

func (in Amended) apply(l *Loop) error {
	if strings.TrimSpace(in.Prompt) == "" {
		return errors.New("the new prompt is empty")
	}
	l.run.Prompt = in.Prompt
	if in.Guidance != "" {
		l.guide(in.Guidance)
	}
	return nil
}
