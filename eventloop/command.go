package eventloop

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ralph/ralph/hats"
)

func (l *Loop) startCommand(s *scope, h *hats.Hat) bool {
	a := s.active
	if !l.mayStart(a) {
		return false
	}
	ev := l.evaluation(s, a.events)
	command := RunCommand{
		Shell:  h.Run.Shell,
		Argv:   value[[]string](ev, h.Run.Argv, nil),
		Env:    map[string]string{},
		Stdin:  value(ev, h.Run.Stdin, eventJSON(a.events[len(a.events)-1])),
		Writes: writes(ev, h),
		Check:  h.Run.Check,
	}
	for _, name := range slices.Sorted(maps.Keys(h.Run.Env)) {
		command.Env[name] = value(ev, h.Run.Env[name], "")
	}
	if !l.faulted(s, ev) {
		command.Job = l.begin(s, working)
		l.addEffect(command)
	}
	return true
}

// eventJSON always has both fields, so that a command need not test for them.
func eventJSON(e Event) string {
	return fmt.Sprintf(`{"topic":%s,"payload":%s}`+"\n", PayloadOf(e.Topic), cmp.Or(e.Payload, "null"))
}

func (l *Loop) commandEnded(s *scope, run *hats.Run, f Finished) {
	s.noteVerdict(f)
	topic, special := run.Exits[f.Exit]
	switch {
	case f.Failure != "":
		l.fail(s, f.Failure)
	case special:
		s.active.emit(Event{Topic: topic, Payload: f.Output})
	case f.Exit == 0 && run.OK == "":
		s.active.emit()
	case f.Exit == 0:
		s.active.emit(Event{Topic: run.OK, Payload: f.Output})
	case run.Fail != "":
		s.active.emit(Event{Topic: run.Fail, Payload: f.Output})
	default:
		l.giveUp(s, f.Output, Ending{Reason: Failed, Detail: fmt.Sprintf(
			"%s failed with exit status %d: %s", s.active.hat, f.Exit, f.Output.Summary())})
	}
}
