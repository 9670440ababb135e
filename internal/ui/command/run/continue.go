package run

import (
	"context"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/hooks"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/view/history"
)

func continueRun(ctx context.Context, c *cli.Context) (ending eventloop.Ending, _ error) {
	w, run, err := cmdline.FindRun(c.String("loop-id"))
	if err != nil {
		return eventloop.Ending{}, err
	}
	lock, err := lockTree(ctx, c, w)
	if err != nil {
		return eventloop.Ending{}, err
	}
	defer func() { leaveTree(ctx, c, w, lock, ending) }()
	out := newConsole(c, journal.Flags{})
	s, err := session.Open(w, lock, run, out)
	if err != nil {
		return eventloop.Ending{}, err
	}
	defer s.Close()
	opening, err := resumption(c, s)
	if err != nil {
		return eventloop.Ending{}, err
	}
	flags := opening.Setup.Flags
	out.Quiet, out.Verbose = flags.Quiet, flags.Verbose
	return s.Drive(ctx, opening, attend(s, flags))
}

// resumption returns the record that resumes a run, with the flags given again.
func resumption(c *cli.Context, s *session.Session) (journal.Record, error) {
	if s.Player.Loop == nil {
		return journal.Record{}, &history.NotBegunError{ID: s.Run.ID}
	}
	resumed := &eventloop.Resumed{Session: newSession(c)}
	setup := &journal.Setup{Flags: sessionFlags(c, s.Player.Setup.Flags), Version: c.App.Version}
	record := journal.Record{Input: journal.Input{Resumed: resumed}, Setup: setup}
	if ending := s.Player.Loop.Status().Ending; ending != nil && ending.Reason.Final() {
		cmdline.Notify("the run " + s.Run.ID + " is over; start another with `ralph run`")
		return record, nil
	}
	frozen, request := *s.Player.Setup.Sources, cmdline.ConfigRequest(c)
	request.Args = c.Args().Slice()
	workflow, err := config.Amend(frozen, request)
	if err != nil {
		return record, err
	}
	if !reflect.DeepEqual(workflow.Sources, frozen) {
		setup.Sources, resumed.Reroute = &workflow.Sources, !reflect.DeepEqual(workflow.Sources.Files, frozen.Files)
	}
	resumed.Confirm = hooks.Confirms(workflow)
	if c.IsSet("auto") {
		resumed.Auto = new(c.Bool("auto"))
	}
	if c.IsSet("prompt") || c.IsSet("prompt-file") {
		objective, err := session.Objective(s.Workspace, workflow, c.String("prompt"), c.String("prompt-file"))
		if err != nil {
			return record, err
		}
		resumed.Objective = &objective
	}
	if resumed.Grants, err = parseGrants(c.StringSlice("grant")); err != nil {
		return record, err
	}
	return record, vet(c, s.Workspace, workflow)
}

func parseGrants(assignments []string) (map[string]int, error) {
	grants := map[string]int{}
	for _, assignment := range assignments {
		hat, count, _ := strings.Cut(assignment, "=")
		n, err := strconv.ParseInt(count, 10, 32)
		if err != nil || n < 1 {
			return nil, fmt.Errorf("--grant takes HAT=N with N from 1 up, not %q", assignment)
		}
		grants[hat] += int(n)
	}
	return grants, nil
}
