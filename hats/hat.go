package hats

import "time"

// A Hat is one role in a workflow. Exactly one of Agent, Run, Ask, ForEach
// and Publish is set.
type Hat struct {
	ID          string
	Name        string
	Description string
	Pos         Position

	Triggers []string
	When     *Expr // Bool; nil always holds
	// MaxActivations counts in the innermost scope.
	MaxActivations *Expr // Int; nil is unlimited
	// Announce is a line for the person watching, shown at each activation.
	Announce *Expr // Text
	// ResumeEvent replaces the loop's, for a run that stopped at this hat.
	ResumeEvent string

	// Writes lists the globs that the hat may change: nil is anything, and
	// empty is nothing.
	Writes  *Expr // Words
	Timeout time.Duration

	Agent   *Agent
	Run     *Run
	Ask     *Ask
	ForEach *ForEach
	Publish *Publish
}

// An Agent is the body of a hat that a coding agent wears.
type Agent struct {
	Instructions *Expr // Text
	// Publishes lists the patterns that the hat declares.
	Publishes []string
	// Implied lists further topics that the hat may publish: its default, a
	// promise that no hat lists and, in an unversioned file, those that its
	// text names.
	Implied          []string
	DefaultPublishes string
	// Backends holds the hat's backend and then its fallbacks, each already
	// merged with the `cli` section.
	Backends []Backend
	// FailOnTrouble makes provider trouble a failure of the hat, where the
	// run would otherwise wait or stop.
	FailOnTrouble bool
	// Concurrency above 1 runs the events of a wave side by side.
	Concurrency     int
	DisallowedTools []string
	Scratchpad      Scratchpad
}

// A Scratchpad says where a hat keeps its notes in the top scope.
type Scratchpad struct {
	Enabled bool
	Path    string
}

// A Backend selects an agent CLI. None of its expressions is nil, and Name
// gives the name in its one, lower-case spelling.
type Backend struct {
	Name  *Expr // Text
	Model *Expr // Text
	Args  *Expr // Words
	Launch
	// Global, if set, is the backend of the `cli` section. It takes this one's
	// place when Name, which is known only during the run, turns out to be its name.
	Global *Backend
}

// Launch holds the parts of a backend that take no expression.
type Launch struct {
	// Command replaces a known backend's program, and names a custom one's.
	Command    string
	PromptMode string
	PromptFlag string
	// Profile is the CLI's own named agent, for those that have them.
	Profile     string
	Permissions string
	// Script is the file that the script backend plays.
	Script  string
	Wrapper []string
}

// Run is the body of a hat that runs a command. Either Shell or Argv is set.
type Run struct {
	Shell string           // never expanded
	Argv  *Expr            // Words
	Env   map[string]*Expr // Text
	// Stdin replaces the event as the command's input.
	Stdin *Expr // Text
	OK    string
	Fail  string
	// Exits gives particular exit statuses a topic of their own.
	Exits map[int]string
	// Check says whether the exit status is evidence of the work. It is nil if the file does not say.
	Check *bool
}

// Ask is the body of a hat that puts a question to a person.
type Ask struct {
	Question *Expr // Text
	Choices  []Choice
	// Auto is the topic of the choice taken under --auto.
	Auto string
}

// A Choice is one answer to a question, named by the topic that it publishes.
type Choice struct {
	Topic       string
	Description string
	// Grant adds activations to hats, in the scope that asked.
	Grant map[string]*Expr // Int
}

// ForEach is the body of a hat that opens a scope for each item of a list.
type ForEach struct {
	Items       *Expr // List
	Key         *Expr // Text; nil is the item itself if it is a scalar, else its position
	Concurrency *Expr // Int; nil is 1
	AllowEmpty  bool

	Start  string
	OK     []string
	Failed []string
	Abort  []string
	Done   string

	// These three are evaluated for each item.
	Parallel *Expr // Bool; nil is true
	After    *Expr // Words
	Isolate  *Expr // Bool; nil is false

	Copy   *Expr // Words
	Shared *Expr // Words
}

// Publish is the body of a hat that only turns one event into another.
type Publish struct {
	Topic   string
	Payload *Expr // Any; nil passes the event's own payload on
}
