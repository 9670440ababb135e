package queue

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name:  "run",
		Usage: "work through the queue, or go on with it",
		Description: cmdline.Examples(
			"ralph queue run --jobs 2 --max-cost 40 --until 06:00",
			"ralph queue run --dry-run",
			"ralph queue run --temporal temporal.example.com:7233 --state-remote git@example.com:team/state.git"),
		Before: cmdline.CheckOperandCount,
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, DefaultText: "1; with --temporal, as many as the workers take", Usage: "work on `N` entries at a time"},
			cmdline.Toggle("pr", "begin each entry at the remote's base, and open a pull request once it is done"),
			cmdline.Toggle("watch", "stay for entries and answers that come later; needs --max-cost or --until"),
			cmdline.UntilFlag(),
			cmdline.ReserveFlag(),
			&cli.StringFlag{Name: "max-cost", Usage: "start no turn once all the entries together have cost `DOLLARS`; 0 lifts the cap"},
			&cli.StringFlag{Name: "temporal", Usage: "give the entries to ralph-worker on other machines, through the Temporal server at `HOST:PORT`"},
			&cli.StringFlag{Name: "state-remote", Usage: "with --temporal, keep their code, prompts and logs in the git repository at `URL`"},
			cmdline.Toggle("background", "return once the queue is under way, and leave it running"),
			cmdline.Toggle("dry-run", "show the order, with estimates from past runs, and start nothing"),
		},
		Action: runAction,
	}
}

func runAction(c *cli.Context) error {
	if child, err := ops.Detached(); err != nil {
		return err
	} else if child != nil {
		return runHere(c, child.Caller, *child.Queue, &view{out: child, leave: child.LeaveQueue})
	}
	switch request, err := requestOf(c); {
	case err != nil:
		return err
	case c.Bool("dry-run"):
		return dryRun(c, request)
	case c.Bool("background"):
		return runInBackground(c, request)
	default:
		return runHere(c, cmdline.Caller(c), request, &view{out: c.App.Writer})
	}
}

func requestOf(c *cli.Context) (r ops.QueueRequest, err error) {
	r = ops.QueueRequest{Jobs: c.Int("jobs"), Watch: c.Bool("watch"), PR: c.Bool("pr"), Temporal: c.String("temporal"), StateRemote: c.String("state-remote")}
	if !c.IsSet("jobs") && (r.Temporal == "" || c.Bool("dry-run")) {
		r.Jobs = 1
	}
	switch {
	case r.Jobs < 1 && c.IsSet("jobs"):
		return r, fmt.Errorf("--jobs takes a number from 1 up, not %d", r.Jobs)
	case c.Bool("background") && c.Bool("dry-run"):
		return r, errors.New("give --background or --dry-run, not both")
	case c.IsSet("hats") || c.IsSet("config"):
		return r, errors.New("each entry has its own workflow and settings; give -H and -c to `ralph queue add`")
	case c.IsSet("max-cost"):
		dollars, err := strconv.ParseFloat(strings.TrimPrefix(c.String("max-cost"), "$"), 64)
		if err != nil {
			return r, fmt.Errorf("--max-cost takes a number of dollars, not %q", c.String("max-cost"))
		}
		r.MaxCostUSD = &dollars
	}
	r.Night, err = cmdline.Night(c)
	return r, err
}

func runHere(c *cli.Context, caller ops.Caller, request ops.QueueRequest, v *view) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	phone := caller.QueuePhone()
	defer cmdline.OpenPhone(ctx, phone)()
	v.request, request.Wait = request, request.Wait || phone.Answers()
	outcome, err := caller.RunQueue(ctx, request, v)
	if err != nil {
		return err
	}
	v.print(summary(outcome, request))
	return cmdline.ExitStatus(outcome.ExitCode)
}

func runInBackground(c *cli.Context, request ops.QueueRequest) error {
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	child, err := cmdline.Caller(c).DetachQueue(ctx, request, ops.Streams{Out: os.Stdout, Err: os.Stderr})
	if err != nil {
		return err
	} else if child.Log == "" {
		return cmdline.ExitStatus(child.Wait())
	}
	return cmdline.PrintPlain(c, "The queue goes on in the background.\n  watch: ralph queue list\n  stop:  ralph queue stop\n  log:   "+child.Log+"\n")
}

// A view prints a line whenever an entry changes its state.
type view struct {
	out     io.Writer
	request ops.QueueRequest
	// leave, if set, lets go of the parent.
	leave func() error
}

// print ignores a closed terminal, which must not stop the queue.
func (v *view) print(text string) { _, _ = io.WriteString(v.out, plain.Text(text)) }

func (v *view) Began(q ops.Queue) {
	if len(q.Entries) > 0 || v.request.Watch {
		v.print(opening(q, v.request))
	}
	if v.leave == nil {
		return
	}
	if err := v.leave(); err != nil {
		cmdline.Notify("the queue goes on, but it could not detach cleanly: " + err.Error())
	}
}

func (v *view) Changed(e stored.Entry) {
	const width = 160
	v.Notice(e.ID, plain.Line(string(e.State)+phrase.After(": ", phrase.FirstLine(e.Reason)), width))
}

func (v *view) Notice(id, text string) {
	if id == "" {
		cmdline.Warn(text)
		return
	}
	v.print(fmt.Sprintf("%s  %s  %s\n", time.Now().Format(time.TimeOnly), id, text))
}

func workCommand() *cli.Command {
	return &cli.Command{Name: "work", Hidden: true, Usage: "work on one entry, for `ralph queue run`", Action: func(c *cli.Context) error {
		ctx, stop := cmdline.Interruptible(c.Context)
		defer stop()
		return ops.WorkOnEntry(ctx, os.Stdin, func(line string) { fmt.Fprintln(c.App.Writer, line) })
	}}
}

func stretchCommand() *cli.Command {
	return &cli.Command{Name: "stretch", Hidden: true, Usage: "work on one entry, for ralph-worker", Action: func(c *cli.Context) error {
		ctx, stop := cmdline.Interruptible(c.Context)
		defer stop()
		return cmdline.Caller(c).DriveStretch(ctx, os.Stdin, c.App.Writer)
	}}
}
