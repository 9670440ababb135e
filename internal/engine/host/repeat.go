package host

import "github.com/ralph/ralph/eventloop"

// commandTries lists the jobs in which a scope's latest command has been run
// for the same events. There are several after a crash, an interrupt, or a
// failure that stopped the run.
type commandTries struct {
	hat  string
	jobs []int
}

func (t *commandTries) begin(command eventloop.RunCommand) {
	if t.hat != command.Hat {
		*t = commandTries{hat: command.Hat}
	}
	t.jobs = append(t.jobs, command.ID)
}

// observe ends the tries once the hat has a new event, or its own was taken.
func (t *commandTries) observe(e eventloop.Published) {
	if e.Triggered != "" && (e.Triggered == t.hat || e.Source == t.hat) {
		*t = commandTries{}
	}
}

// earlier leaves out the try that has just begun.
func (t *commandTries) earlier() []int { return t.jobs[:max(len(t.jobs)-1, 0)] }
