package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/sys/proc"
)

// A Request describes one turn. Its paths are absolute.
type Request struct {
	Agent
	Dir string
	// Env is the agent's whole environment; of two values the later wins.
	Env        []string
	PromptFile string
	// Resume, if it has an ID, is the conversation to go on with.
	Resume Conversation
	// BudgetUSD, if not 0, is all that the run has left to spend.
	BudgetUSD float64
	Rules     stream.Rules
	// AskQuota is set if the result's Quota is worth starting another process for.
	AskQuota bool

	// These are as in proc.Spec. Grace is also how long an agent may stay on
	// after its final result.
	StdoutLog, StderrLog string
	RecordDir, Label     string
	Witness              *proc.Witness
	Timeout, IdleTimeout time.Duration
	Grace                time.Duration
}

// Run takes one turn, and passes what happens to report, one record at a time.
// Ending ctx interrupts it. Whatever goes wrong with the agent is in the
// result; the error is ralph's own failure to write a log, as on a full disk.
func Run(ctx context.Context, r Request, report func(stream.Record)) (stream.TurnResult, error) {
	in, err := r.invocation()
	if err != nil {
		return stream.TurnResult{Failure: &stream.Failure{Class: stream.Setup, Message: err.Error()}}, nil
	}
	defer os.RemoveAll(in.scratch) // which does nothing for ""
	turn, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	out := &watcher{Decoder: stream.NewDecoder(in.format, in.prompt, report), grace: cmp.Or(r.Grace, proc.DefaultGrace), stop: stop}
	out.Heed(r.Rules)
	defer out.rest()

	spec, talk := r.spec(in), &conversation{agent: r.Agent, dir: in.environ.get("PWD"), prompt: in.prompt}
	spec.Stdout = out
	if in.format == stream.ACP {
		spec.StdinFile, spec.Talk = "", talk.hold
	}
	ended := proc.Run(turn, spec)

	result := out.Result(r.exit(in, ended))
	result.Capped = result.Capped && r.BudgetUSD > 0 && result.Usage.CostUSD-r.Resume.Total.CostUSD >= r.BudgetUSD // and not at a budget of the user's
	result.Denied = append(result.Denied, talk.refusals()...)
	if in.lateUsage != nil {
		result.Usage = result.Usage.Plus(in.lateUsage())
		result.Uncounted = result.Uncounted && result.Usage == stream.Usage{}
	}
	if r.AskQuota && in.quota != nil && ended.StartErr == nil {
		result.Quota = in.quota(ctx, in.cli, r)
	}
	if f := result.Failure; f != nil && in.cure(f) != "" {
		f.Message = strings.TrimSuffix(f.Message, ".") + in.cure(f)
	}
	return result, ended.LogErr
}

func (r Request) spec(in *invocation) proc.Spec {
	spec := proc.Spec{
		Argv: in.argv, Dir: r.Dir, Env: in.environ,
		StdoutLog: r.StdoutLog, StderrLog: r.StderrLog, RecordDir: r.RecordDir, Label: r.Label, Witness: r.Witness,
		// These exit without flushing a pipe; qwen is a fork of gemini.
		StdoutIsFile: in.format == stream.Gemini || in.format == stream.Qwen,
		Timeout:      r.Timeout, IdleTimeout: r.IdleTimeout, Grace: r.Grace, StopSignal: in.stop,
	}
	if in.promptOnStdin() {
		spec.StdinFile = r.PromptFile
	}
	return spec
}

func (r Request) exit(in *invocation, ended proc.Result) stream.Exit {
	exit := stream.Exit{Code: ended.ExitCode, Stderr: ended.StderrTail, Stopped: ended.Stopped != proc.NotStopped, At: time.Now()}
	switch {
	case ended.Stopped == proc.TimedOut:
		exit.Cause = &stream.Failure{Class: stream.WallTimeout, Message: fmt.Sprintf("the turn ran past its timeout of %v", r.Timeout)}
	case ended.Stopped == proc.Idle:
		exit.Cause = &stream.Failure{Class: stream.IdleTimeout, Message: fmt.Sprintf("the agent printed nothing for %v", r.IdleTimeout)}
	case ended.Stopped == proc.Cancelled && !errors.Is(ended.Cause, errOver):
		exit.Cause = &stream.Failure{Class: stream.Interrupted, Message: "the turn was interrupted"}
	case ended.StartErr != nil:
		exit.Cause = &stream.Failure{Class: stream.Setup, Message: in.explain(in.argv[0], ended.StartErr).Error()}
	}
	return exit
}

// cure returns what to add to a failure's message, where we know better than the CLI.
func (c cli) cure(failure *stream.Failure) string {
	switch {
	case failure.Class == stream.Setup && strings.Contains(failure.Message, "root/sudo"):
		return "; " + rootCure
	case failure.Class == stream.Setup && c.helpMentions != "":
		return "; check that the " + c.program + " on PATH is the agent, and not another tool of that name"
	case failure.Class == stream.Login && c.login != "":
		return fmt.Sprintf("; check the account's key and credit, or log in with `%s`", c.login)
	}
	return ""
}

// errOver is why a watcher stops an agent: the stream tells the rest.
var errOver = errors.New("the agent has no more to do")

// A watcher decodes an agent's output, and stops an agent that lingers or
// retries in vain. It lets off an agent that goes back to work.
type watcher struct {
	*stream.Decoder
	grace  time.Duration
	stop   context.CancelCauseFunc
	linger *time.Timer
}

func (w *watcher) Write(p []byte) (int, error) {
	n, err := w.Decoder.Write(p)
	switch {
	case w.Hopeless():
		w.stop(errOver)
	case !w.Finished():
		w.rest()
	case w.linger == nil:
		w.linger = time.AfterFunc(w.grace, func() { w.stop(errOver) })
	}
	return n, err
}

func (w *watcher) rest() {
	if w.linger != nil {
		w.linger.Stop()
		w.linger = nil
	}
}
