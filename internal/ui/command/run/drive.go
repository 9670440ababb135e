package run

import (
	"bufio"
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/console"
)

// runHere drives the run in this process, as plain lines. On a terminal it takes answers.
func runHere(c *cli.Context, request ops.Request) error {
	view := newView(c, c.App.Writer)
	return drive(c, cmdline.Caller(c), request, view, func(run ops.Run) ops.Attendance {
		if !cmdline.OnTerminal() {
			return ops.Attendance{}
		}
		go takeAnswers(run, view.asked)
		return ops.Attendance{Person: true}
	})
}

// runAsChild drives the run for a parent, which it lets go once the run is under way.
func runAsChild(c *cli.Context, child *ops.Child) error {
	var opened *ops.Run
	err := drive(c, child.Caller, child.Request, newView(c, child), func(run ops.Run) ops.Attendance {
		opened = &run
		return ops.Attendance{Person: child.Watched, Underway: func() {
			if err := child.Leave(run); err != nil {
				cmdline.Notify("the run goes on, but it could not detach cleanly: " + err.Error())
			}
		}}
	})
	if _, ended := errors.AsType[cmdline.ExitStatus](err); ended && opened != nil {
		child.End(*opened)
	}
	return err
}

func drive(c *cli.Context, caller ops.Caller, request ops.Request, view *view, attend func(ops.Run) ops.Attendance) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	var outcome ops.Outcome
	session, err := caller.Start(ctx, request, view)
	if err == nil {
		view.opened(session)
		phone, attendance := session.Phone(), attend(session.Run)
		defer cmdline.OpenPhone(ctx, phone)()
		// With --wait=false, a script still gets its exit status.
		attendance.Person = attendance.Person || phone.Answers() && (request.Wait == nil || *request.Wait)
		outcome, err = session.Drive(ctx, attendance)
		view.leftover(outcome.Leftover)
		view.pull(outcome.Pull)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return cmdline.ExitInterrupted
	case err != nil:
		return err
	}
	return cmdline.ExitStatus(outcome.Reason.ExitCode())
}

// takeAnswers reads nothing before the first question, since a background job
// that reads its terminal is suspended.
func takeAnswers(run ops.Run, asked <-chan struct{}) {
	lines := bufio.NewScanner(os.Stdin)
	for range asked {
		cmdline.Notify("type your answer, then Enter")
		for lines.Scan() {
			_, err := run.Answer(ops.Reply{Words: strings.SplitN(strings.TrimSpace(lines.Text()), " ", 2)})
			if err == nil {
				break
			}
			cmdline.Notify(console.WithQuestion(err).Error())
		}
	}
}
