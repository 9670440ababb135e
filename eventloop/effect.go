package eventloop

import (
	"time"

	"github.com/ralph/ralph/hats"
)

// An Effect is something that the loop asks for or makes known.
type Effect interface {
	effect()
}

// Work is an effect that the caller performs and reports with [Finished].
type Work interface {
	Effect
	Info() Job
}

// A Job identifies a piece of work.
type Job struct {
	ID  int
	Hat string
	Place
}

// Info returns the job of the effect that embeds it.
func (j Job) Info() Job { return j }

// A Place says which scope something happens in.
type Place struct {
	// Scope is "" at the top. Below, it is the enclosing scope's name, a
	// slash, and a word that is unique in the run and safe as a file name.
	Scope string
	// Item is the key of the scope's item.
	Item string
	// Worktree names the nearest isolated scope, or is "" in the checkout.
	Worktree string
}

// StartTurn asks for one turn of an agent.
type StartTurn struct {
	Job
	Iteration    int
	Instructions string
	Backend      Backend
	// Troubles counts the backend's failures in a row, so that the caller can back off.
	Troubles int
	// Writes is nil when the hat may change anything.
	Writes []string
	Permit Permit

	Events []Event
	// Notes are events that no hat took.
	Notes    []Event
	Guidance []string
	// Answers are those that a person has given so far, but for any among the events.
	Answers []Advice
	// Again tells the agent why it gets the same events again, if it does.
	Again string
	// Worker is set when the turn works one event of a wave.
	Worker bool
}

// A Backend is a [hats.Backend] with its expressions evaluated.
type Backend struct {
	Name  string
	Model string
	Args  []string
	hats.Launch
}

// RunCommand asks for the command of a `run` hat. Either Shell or Argv is set.
type RunCommand struct {
	Job
	Shell  string
	Argv   []string
	Env    map[string]string
	Stdin  string
	Writes []string
	// Check is that of the hat's [hats.Run].
	Check *bool
}

// RunGates asks for gates to be run in order, up to the first that fails.
type RunGates struct {
	Job
	Gates []hats.Gate
}

// OpenWorktree asks for the worktree that the job's Place names. If that holds
// the item's finished work already, the Events of [Finished] close the item.
type OpenWorktree struct {
	Job
	From string
	Copy []string
	// Shared is that of the item's [MergeWorktree].
	Shared []string
}

// MergeWorktree asks for an item's work to be merged, if the gates pass on the result.
type MergeWorktree struct {
	Job
	Into string
	// Shared holds the globs of files that are merged line by line.
	Shared []string
	Gates  []hats.Gate
}

// Asked says that a question is open.
type Asked struct {
	Question
}

// A Question waits for a person. With no Choices it takes free text.
type Question struct {
	ID  int
	Hat string
	Place
	// Items holds the keys of the item that asks and of those around it, outermost first.
	Items   []string
	Text    string
	Choices []hats.Choice
}

// Answered says that a question is closed, by a person or by --auto.
type Answered struct {
	Question Question
	Answer   Answer
	Auto     bool
}

// Wait asks for a [Tick] at a time. Trouble is nil for a cooldown.
type Wait struct {
	Until   time.Time
	Backend string
	Trouble *Trouble
}

// Published says that an event was accepted.
type Published struct {
	Event
	Place
	// Source is the hat that it came from, or "" for the engine or a person.
	Source string
	// Triggered is the hat that takes it, if any does.
	Triggered string
	Default   bool
}

// Refused says that a try failed, and that its events were dropped.
type Refused struct {
	Hat string
	Place
	Reason  string
	Dropped []Event
}

// Announced carries a line for the person watching.
type Announced struct {
	Hat string
	Place
	Text string
}

// ItemsListed says which items a hat is about to open scopes for.
type ItemsListed struct {
	Hat string
	Place
	Keys []string
}

// ItemStarted says that an item's scope, the Place, is open.
type ItemStarted struct {
	Hat string
	Place
	Value Payload
}

// ItemEnded gives an item's result. Within is the scope of the hat that listed
// it, and Scope the item's own, or "" if it never started.
type ItemEnded struct {
	Hat    string
	Within string
	Scope  string
	Result
	// Ending is set if the item's scope failed, and no topic closed it.
	Ending *Ending
}

// End says that the run is over and that no job is running.
type End struct {
	Ending
}

func (Job) effect()         {}
func (Asked) effect()       {}
func (Answered) effect()    {}
func (Wait) effect()        {}
func (Published) effect()   {}
func (Refused) effect()     {}
func (Announced) effect()   {}
func (ItemsListed) effect() {}
func (ItemStarted) effect() {}
func (ItemEnded) effect()   {}
func (End) effect()         {}
