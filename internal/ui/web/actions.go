package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/console"
)

// An action does what a form asks, and says what came of it.
type action func(context.Context, form) (string, error)

// A form is what the browser sent.
type form struct {
	url.Values
	// run is the one in the address, if there is one.
	run ops.Run
	// lead sends the browser on to another page.
	lead func(address string)
}

// text undoes the line ends that a browser gives a text area.
func (f form) text(name string) string {
	return strings.TrimSpace(strings.ReplaceAll(f.Get(name), "\r\n", "\n"))
}

func (s *Server) actions() map[string]action {
	return map[string]action{
		"/start": s.start, "/answer": s.answer,
		"/queue/add": s.addToQueue, "/queue/run": s.runQueue, "/queue/stop": s.stopQueue, "/queue/retry": s.retryEntry, "/queue/remove": s.removeEntry,
		"/runs/{run}/guide": guide, "/runs/{run}/allow": allow, "/runs/{run}/pause": pause, "/runs/{run}/resume": resume,
		"/runs/{run}/stop": stop, "/runs/{run}/continue": goOn, "/runs/{run}/reopen": s.reopen,
	}
}

// perform answers in plain text.
func (s *Server) perform(act action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		defer s.acted.store(struct{}{})
		f := form{Values: r.PostForm, lead: func(address string) { w.Header().Set("Location", address) }}
		var said string
		var err error
		if id := r.PathValue("run"); id != "" {
			f.run, err = s.caller.Find(id)
		}
		if err == nil {
			// A phone that loses its signal must not interrupt a run that is starting.
			said, err = act(context.WithoutCancel(r.Context()), f)
		}
		if err != nil {
			http.Error(w, inPageWords(err.Error()), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintln(w, plain.Text(said))
	}
}

// config reads what a run and an entry of the queue both take.
func (f form) config() ops.Config {
	config := ops.Config{Workflow: f.text("workflow")}
	if limit := f.text("max-cost"); limit != "" {
		config.Overrides = []hats.Override{{Key: "event_loop.max_cost_usd", Value: limit, Origin: "the cost limit"}}
	}
	return config
}

func (s *Server) start(ctx context.Context, f form) (string, error) {
	// A stray tap must not set the project's own PROMPT.md going.
	if f.text("spec") == "" && f.text("prompt") == "" {
		return "", errors.New("name a spec, or write a prompt")
	}
	request := ops.Request{Config: s.caller.WithOwnWorkflow(f.config()), PromptFile: f.text("spec"), Prompt: f.text("prompt"), Auto: new(f.Has("auto"))}
	return "Started.", s.launch(ctx, f, request)
}

// launch leads the browser to the run.
func (s *Server) launch(ctx context.Context, f form, request ops.Request) error {
	launched, err := s.caller.Launch(ctx, request)
	if err == nil {
		f.lead(runAddress(launched.Run.ID))
	}
	return err
}

func (s *Server) addToQueue(ctx context.Context, f form) (string, error) {
	if f.text("spec") == "" || f.text("prompt") != "" {
		return "", errors.New("the queue takes a spec's file or folder, and no prompt")
	}
	var doubts warnings
	added, err := s.caller.AddToQueue(ctx, ops.Addition{Config: f.config(), Specs: []string{f.text("spec")}, Auto: f.Has("auto")}, &doubts)
	if err != nil {
		return "", err
	}
	return strings.Join(append([]string{console.Added(added[0])}, doubts...), "\n"), nil
}

type warnings []string

func (w *warnings) Chose(notice string) { *w = append(*w, sentence(notice)) }

func (w *warnings) Warned(warning ops.Warning) {
	if warning.Diagnostic != nil {
		warning.Message = warning.Diagnostic.Message
	}
	*w = append(*w, "Warning: "+warning.Message)
}

// runQueue has the queue stay for answers, so that the night's bounds still hold after one.
func (s *Server) runQueue(ctx context.Context, f form) (_ string, err error) {
	request := ops.QueueRequest{PR: f.Has("pr"), Wait: true}
	if request.Jobs, err = strconv.Atoi(f.text("jobs")); err != nil {
		return "", fmt.Errorf("say how many entries to work on at a time, and not %q", f.text("jobs"))
	}
	if limit := f.text("max-cost"); limit != "" {
		dollars, err := strconv.ParseFloat(limit, 64)
		if err != nil {
			return "", fmt.Errorf("the cost limit is a number of dollars, not %q", limit)
		}
		request.MaxCostUSD = &dollars
	}
	said := "The queue is under way."
	if until := f.text("until"); until != "" {
		if request.Until, err = ops.ParseUntil(until, time.Now()); err != nil {
			return "", err
		}
		said += " It starts no turn after " + when(request.Until) + "."
	}
	return said, s.caller.LaunchQueue(ctx, request)
}

func (s *Server) stopQueue(ctx context.Context, _ form) (string, error) {
	return "The queue stops after its running turns.", s.caller.StopQueue(ctx, false)
}

func (s *Server) retryEntry(_ context.Context, f form) (string, error) {
	_, err := s.caller.RetryEntries([]string{f.text("entry")})
	return "Queued again." + s.untilTheQueueRuns(), err
}

func (s *Server) untilTheQueueRuns() string {
	if q, err := s.caller.Queue(); err == nil && q.Live {
		return ""
	}
	return " It goes on when the queue runs."
}

func (s *Server) removeEntry(ctx context.Context, f form) (string, error) {
	all, err := s.caller.RemoveEntries(ctx, []string{f.text("entry")})
	return console.Removed(all), err
}

func (s *Server) answer(ctx context.Context, f form) (string, error) {
	run, receipt, err := s.caller.AnswerFromAfar(ctx, f.Get("ticket"), append(f.Values["choice"], f.text("text")))
	if err != nil {
		return "", err
	} else if receipt.To != ops.ToLiveRun && run.Queued() {
		return "Answered." + s.untilTheQueueRuns(), nil
	}
	return withoutCommand(console.Answered(run, receipt)), nil
}

func guide(_ context.Context, f form) (string, error) {
	receipt, err := f.run.Steer(f.text("text"))
	return withoutCommand(console.Steered(f.run, receipt)), err
}

func allow(_ context.Context, f form) (string, error) {
	change, err := f.run.Allow(f.Get("digest"))
	said := "Allowed " + change.Name + ". The run's next proof takes that in."
	if f.run.Queued() && !f.run.Live() {
		said += " If its entry has failed, retry that."
	}
	return said, err
}

func pause(ctx context.Context, f form) (string, error) {
	already, err := f.run.Pause(ctx)
	return withoutCommand(console.Paused(f.run, already)), err
}

func resume(ctx context.Context, f form) (string, error) {
	resumed, err := f.run.Resume(ctx)
	return withoutCommand(console.Resumed(f.run, resumed)), err
}

func stop(ctx context.Context, f form) (string, error) {
	stopped, err := f.run.Stop(ctx, f.Has("now"))
	if stopped.Reason == "" {
		return "The run stops when its running work ends.", err
	}
	return withoutCommand(console.Stopped(f.run, stopped)), err
}

func goOn(ctx context.Context, f form) (string, error) { return "Continued.", f.run.GoOn(ctx) }

func (s *Server) reopen(ctx context.Context, f form) (string, error) {
	if f.text("text") == "" {
		return "", errors.New("say what is to change")
	}
	return "Reopened.", s.launch(ctx, f, ops.Request{Continue: &ops.Continuation{Run: f.run.ID, Reopen: f.text("text")}})
}
