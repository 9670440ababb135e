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

// obey acts on a reply, and returns what to say to it, which may have no text.
func (b *bridge) obey(ctx context.Context, r reply) message {
	var response message
	var err error
	switch text := strings.TrimSpace(r.text); {
	case r.code != "":
		response, err = b.answer(ctx, r)
	case text == "":
	case b.missed(r):
		response.text = "No ralph was listening when this came, so nothing was done: " + oneLine(text)
	case isCommand(text):
		response.text, err = b.command(ctx, text)
	default:
		response.text, err = b.guide(text)
	}
	if err != nil {
		response.text = "Not done: " + err.Error()
	}
	return response
}

// missed reports that a reply may have been meant for an earlier run, and so must not stop or steer this one.
func (b *bridge) missed(r reply) bool {
	const shelfLife = 5 * time.Minute
	return r.at.Unix() < b.opened.Unix() || time.Since(r.at) > shelfLife
}

// answer asks again after a reply that does not fit, since the next one would quote the refusal.
func (b *bridge) answer(ctx context.Context, r reply) (message, error) {
	ticket := b.line.Read().Tickets[r.code]
	if ticket == "" && r.shared {
		return message{}, nil
	}
	first, rest := cutWord(r.text)
	words := []string{first, rest}
	run, q, err := b.phone.Caller.FindTicket(ticket)
	var receipt ops.Receipt
	switch {
	case err != nil:
	case b.Continues:
		run, receipt, err = b.phone.Caller.AnswerFromAfar(ctx, ticket, words)
	default:
		run, receipt, err = b.phone.Caller.AnswerTicket(ticket, words)
	}
	if _, unfit := errors.AsType[*ops.UnfitError](err); unfit {
		return message{text: "That does not answer it. " + questionText(q), code: r.code, choices: labelsOf(q)}, nil
	} else if errors.Is(err, ops.ErrAnswered) {
		return message{}, ops.ErrAnswered
	} else if err != nil {
		return message{}, err
	}
	given := ops.Reply{Words: words}.To(q.Question)
	return message{text: oneLine(q.Text) + "\n→ " + oneLine(given.Choice+" "+given.Text) + "\n" + console.Answered(run, b.inLiveQueue(run, receipt))}, nil
}

// inLiveQueue corrects the receipt of an entry's run, which a running queue continues by itself.
func (b *bridge) inLiveQueue(run ops.Run, receipt ops.Receipt) ops.Receipt {
	if q, _ := b.phone.Caller.Queue(); q.Live && receipt.To != ops.ToNextRun && run.Queued() {
		receipt.To = ops.ToLiveRun
	}
	return receipt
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
	response := console.Steered(run, b.inLiveQueue(run, receipt))
	if open, _ := run.Questions(); len(open) > 0 {
		response += "\nThat was guidance, and a question is still open: reply to its message."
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

// overview gives the queue and the runs at work, or the latest run if nothing runs.
func (b *bridge) overview() string {
	var parts []string
	q, _ := b.phone.Caller.Queue()
	if len(q.Entries) > 0 || q.Live {
		parts = append(parts, describeQueue(q))
	}
	runs := b.phone.AtWork()
	if latest, err := b.phone.Caller.Find(""); len(runs) == 0 && !q.Live && err == nil {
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
