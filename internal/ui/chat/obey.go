package chat

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/ui/console"
)

const help = `A reply to a question answers it. Other text is guidance for the run.
/status: what is at work
/tasks: the run's tasks
/tail: the latest output
/stop: stop after the running turn
To pick a run, write @ID TEXT, or /status @ID. /stop @queue stops the queue.`

// obey acts on a reply, and returns what to say to it, if anything.
func (b *bridge) obey(ctx context.Context, r reply) string {
	// What was meant for one run must not stop or steer the next.
	const shelfLife = 5 * time.Minute
	var response string
	var err error
	switch text := strings.TrimSpace(r.text); {
	case r.code != "":
		response, err = b.answer(ctx, r)
	case text == "":
	case time.Since(r.at) > shelfLife:
		response = "No ralph was listening when this came, so nothing was done: " + oneLine(text)
	case isCommand(text):
		response, err = b.command(ctx, text)
	default:
		response, err = b.guide(text)
	}
	if err != nil {
		return "Not done: " + err.Error()
	}
	return response
}

func (b *bridge) answer(ctx context.Context, r reply) (string, error) {
	ticket := b.line.Read().Tickets[r.code]
	if ticket == "" && r.shared {
		return "", nil
	}
	first, rest := cutWord(r.text)
	answer := b.phone.Caller.AnswerTicket
	if b.Continues {
		answer = func(ticket string, words []string) (ops.Run, ops.Receipt, error) {
			return b.phone.Caller.AnswerFromAfar(ctx, ticket, words)
		}
	}
	run, receipt, err := answer(ticket, []string{first, rest})
	if errors.Is(err, ops.ErrAnswered) {
		return "", ops.ErrAnswered
	} else if err != nil {
		return "", err
	}
	if q, _ := b.phone.Caller.Queue(); q.Live && run.Queued() {
		receipt.To = ops.ToLiveRun
	}
	return console.Answered(run, receipt), nil
}

func (b *bridge) guide(text string) (string, error) {
	var id string
	if strings.HasPrefix(text, "@") {
		id, text = cutWord(text)
	}
	run, err := b.pick(id)
	if err != nil {
		return "", err
	}
	receipt, err := run.Steer(text)
	if err != nil {
		return "", err
	}
	response := console.Steered(run, receipt)
	if open, _ := run.Questions(); len(open) > 0 {
		response += " That was guidance, and a question is still open: reply to its message."
	}
	return response, nil
}

// commandWord leaves a path such as /etc/hosts to be text. In a group, the bot's name follows.
var commandWord = lazy.Compile(`^\s*/(\w+)(?:@\w+)?(?:\s|$)`)

func isCommand(text string) bool { return commandWord().MatchString(text) }

func (b *bridge) command(ctx context.Context, text string) (string, error) {
	name := strings.ToLower(commandWord().FindStringSubmatch(text)[1])
	_, id := cutWord(text)
	view, isView := map[string]func(ops.Run) (string, error){"status": statusOf, "tasks": tasksOf, "tail": tailOf}[name]
	switch {
	case name == "stop":
		return b.stop(ctx, id)
	case name == "status" && id == "":
		return b.overview(), nil
	case !isView:
		return help, nil
	}
	run, err := b.pick(id)
	if err != nil {
		return "", err
	}
	return view(run)
}

// pick returns the run that is named, or the only one at work, or the latest.
func (b *bridge) pick(id string) (ops.Run, error) {
	if id = strings.TrimPrefix(id, "@"); id != "" {
		return b.phone.Caller.Find(id)
	}
	switch runs := b.phone.AtWork(); len(runs) {
	case 0:
		return b.phone.Caller.FindAsking("")
	case 1:
		return runs[0], nil
	default:
		return ops.Run{}, errSeveral(runs)
	}
}

func errSeveral(runs []ops.Run, more ...string) error {
	for _, run := range runs {
		more = append(more, "@"+run.Workspace.RunName())
	}
	return errors.New("several are at work; name one of " + strings.Join(more, ", "))
}

// stop means the queue while that is all that runs: to stop its entry would only start the next.
func (b *bridge) stop(ctx context.Context, id string) (string, error) {
	if q, _ := b.phone.Caller.Queue(); id == "" && q.Live {
		runs := b.phone.AtWork()
		for _, run := range runs {
			if !run.Queued() {
				return "", errSeveral(runs, "@queue")
			}
		}
		id = "@queue"
	}
	if id == "@queue" {
		return "The queue stops when its running turns end.", b.phone.Caller.StopQueue(ctx, false)
	}
	run, err := b.pick(id)
	if err != nil {
		return "", err
	}
	stopped, err := run.Stop(ctx, false)
	return console.Stopped(run, stopped), err
}

// overview gives the queue and the runs at work, or else the latest run.
func (b *bridge) overview() string {
	var parts []string
	if q, _ := b.phone.Caller.Queue(); len(q.Entries) > 0 {
		parts = append(parts, queueLine(q))
	}
	runs := b.phone.AtWork()
	if latest, err := b.phone.Caller.Find(""); len(runs) == 0 && err == nil {
		runs = []ops.Run{latest}
	}
	for _, run := range runs {
		if status, err := statusOf(run); err == nil {
			parts = append(parts, status)
		}
	}
	return cmp.Or(strings.Join(parts, "\n\n"), "Nothing has run here yet.")
}

func cutWord(text string) (first, rest string) {
	text = strings.TrimSpace(text)
	if at := strings.IndexFunc(text, unicode.IsSpace); at >= 0 {
		return text[:at], strings.TrimSpace(text[at:])
	}
	return text, ""
}
