package eventloop

import (
	"time"

	"github.com/ralph/ralph/hats"
)

// An Input is a fact that the loop is told.
type Input interface {
	apply(*Loop) error
}

// These are all the inputs.
var _ = []Input{
	Started{}, Resumed{}, Finished{}, Tick{}, Confirm{},
	Answer{}, Guidance{}, Withdrawn{}, Amended{}, Injected{}, Pause{}, RetryNow{}, Stop{},
}

// Started begins the run.
type Started struct {
	Run hats.RunInfo `json:"run"`
	// Guidance is any that was given before the run began.
	Guidance []string `json:"guidance,omitempty"`
	Session
}

// Resumed takes up a run that has ended.
type Resumed struct {
	// Workflow, if set, replaces the run's own. The caller stores its sources.
	Workflow *hats.Workflow `json:"-"`
	// Reroute offers the waiting events to the hats afresh, as an edit needs.
	Reroute bool `json:"reroute,omitempty"`
	// Auto turns --auto on or off; nil leaves it as it was.
	Auto *bool `json:"auto,omitempty"`
	// Objective, if set, replaces the run's prompt and where it came from.
	Objective *hats.RunInfo `json:"objective,omitempty"`
	// Grants gives hats more activations.
	Grants map[string]int `json:"grants,omitempty"`
	// Reopen, if set, says what to change in the work of a run that is over.
	// No other input is taken then.
	Reopen string `json:"reopen,omitempty"`
	Session
}

// A Session holds what is true from a start or resume until the next End.
type Session struct {
	Installed []string `json:"installed,omitempty"`
	// Step ends the session after one activation of an agent or a command.
	Step bool `json:"step,omitempty"`
	// Confirm makes a completion wait until the caller confirms it: see [Completing].
	Confirm bool `json:"confirm,omitempty"`
	// Until, if set, is the time from which no turn starts.
	Until time.Time `json:"until,omitzero"`
}

// Finished says how a job ended.
type Finished struct {
	Job int `json:"job"`
	// Failure says why the job did not end cleanly. For a command it is empty
	// whenever the command ran to its own end, with whatever status.
	Failure string `json:"failure,omitempty"`
	// Interrupted work spends nothing and is started again.
	Interrupted bool `json:"interrupted,omitempty"`
	// Changed reports a change to the tree, the scratchpad or the tasks.
	Changed bool `json:"changed,omitempty"`
	// Gist stands for what the job said: its failure, its output or its events.
	// It is equal for jobs that said the same, timings and the like apart.
	// Without it and Code, no two refusals count as the same.
	Gist string `json:"gist,omitempty"`
	// Code names the code as an agent's turn left it, or is [SameCode]. It is
	// empty if the agent's process failed, and changed nothing.
	Code string `json:"code,omitempty"`
	// OpenTasks names the runtime tasks that are outstanding.
	OpenTasks []string `json:"open_tasks,omitempty"`

	// Events are what an agent emitted, and LastLine ends its final message.
	Events   []Event  `json:"events,omitempty"`
	LastLine string   `json:"last_line,omitempty"`
	CostUSD  float64  `json:"cost_usd,omitempty"`
	Trouble  *Trouble `json:"trouble,omitempty"`
	// Leftovers tells the next try what an unfinished one left behind.
	Leftovers string `json:"leftovers,omitempty"`
	// Instant marks an agent that failed as soon as it started.
	Instant bool `json:"instant,omitempty"`

	// Exit and Output are a command's.
	Exit   int     `json:"exit,omitempty"`
	Output Payload `json:"output,omitempty"`
}

// Trouble is a failure of the backend and not of the hat that used it.
type Trouble struct {
	Class   string `json:"class"`
	Message string `json:"message"`
	// Until is when to try again. It is zero when waiting cannot help.
	Until time.Time `json:"until,omitzero"`
	// Stated reports that the provider gave Until, which is otherwise a guess.
	Stated bool `json:"stated,omitempty"`
	// Lasts, if set, is the longest that such trouble takes to pass, as with a
	// daily quota. The run waits that much longer than it otherwise would.
	Lasts time.Duration `json:"lasts,omitempty"`
}

// ClassReserve is the class of [Trouble] for a turn that the caller did not start,
// because the rest of the backend's quota is the user's. The run waits only if
// the quota returns before the session's Until.
const ClassReserve = "reserve"

// Guidance is a person's advice, for every later prompt.
type Guidance struct {
	Text string `json:"text"`
}

// An Answer replies to an open question.
type Answer struct {
	Question int    `json:"question"`
	Choice   string `json:"choice,omitempty"`
	Text     string `json:"text,omitempty"`
}

// Injected is an event that a person publishes in the top scope.
type Injected struct {
	Event
}

// Stop ends the run once the running jobs have been reported.
type Stop struct {
	Ending
	// Now skips the gates of a turn that has just finished.
	Now bool `json:"now,omitempty"`
}

// Pause holds back new jobs, or with Off lets them start again.
type Pause struct {
	Off bool `json:"off,omitempty"`
	// By says why the caller is holding back jobs that it has been given, such
	// as a hook's failure. While it is set, time does not count as runtime.
	By string `json:"by,omitempty"`
}

// RetryNow cuts short every wait for a provider.
type RetryNow struct{}

// Tick says only what time it is.
type Tick struct{}
