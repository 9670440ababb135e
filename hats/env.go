package hats

// Env is all that an expression can see.
type Env struct {
	// Event is the newest of Events, which the activation takes.
	Event  Message   `expr:"event"`
	Events []Message `expr:"events"`

	// Item, Key and Index describe the innermost scope. Parent is the item of
	// the scope around it.
	Item   any    `expr:"item"`
	Key    string `expr:"key"`
	Index  int    `expr:"index"`
	Parent any    `expr:"parent"`

	Params map[string]any `expr:"params"`
	Run    RunInfo        `expr:"run"`
	// Installed names the backends whose programs were found.
	Installed []string `expr:"installed"`

	// Latest gives a topic's last payload, in this scope or the nearest one
	// around it. Times counts how often this scope has seen the topic.
	Latest func(topic string) any `expr:"latest"`
	Times  func(topic string) int `expr:"times"`
}

// A Message is an event as expressions see it.
type Message struct {
	Topic   string `expr:"topic" json:"topic"`
	Payload any    `expr:"payload" json:"payload"`
}

// RunInfo describes the run to expressions.
type RunInfo struct {
	ID     string `expr:"id" json:"id"`
	Prompt string `expr:"prompt" json:"prompt"`
	// PromptPath is empty when the prompt was given as text.
	PromptPath string `expr:"prompt_path" json:"prompt_path,omitempty"`
	// SpecDir is the folder of the prompt file, else core.specs_dir.
	SpecDir string `expr:"spec_dir" json:"spec_dir,omitempty"`
	// Scratchpad is the path of the top scope's scratchpad.
	Scratchpad string `expr:"scratchpad" json:"scratchpad,omitempty"`
	Auto       bool   `expr:"auto" json:"auto,omitempty"`
}
