package stream

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/plain"
)

// An Exit is how the process behind a stream ended.
type Exit struct {
	// Code is the exit status, or negative after death by a signal.
	Code int
	// Stderr is the end of the standard error.
	Stderr string
	// Stopped says that ralph ended the process. Its status then means nothing:
	// some CLIs exit 0 on a signal.
	Stopped bool
	// Cause is why it did, if that is a failure in itself.
	Cause *Failure
	// At is when, and anchors a reset time such as "in 2 hours".
	At time.Time
}

// Result ends the stream and judges the turn.
func (d *Decoder) Result(exit Exit) TurnResult {
	t := &d.turn
	d.lines.flush()
	t.endMessage()
	if t.tags.dropped > 0 {
		t.notice(fmt.Sprintf("%d event tags were dropped: a turn may have %d, of %d KB each", t.tags.dropped, maxTags, maxTagSize>>10))
	}
	result := TurnResult{
		Final: strings.TrimSpace(lastBytes(t.final, maxFinal)),
		Tags:  t.tags.found, Usage: t.usage, Quota: t.quota, Denied: t.denied, Capped: t.capped, Conversation: d.conversation,
		// Some CLIs give their count only at a good end.
		Uncounted: t.uncounted || d.structured && t.working && t.usage == Usage{},
	}
	if failure := d.judge(exit, result); failure != nil {
		result.Failure = failure.settled(exit.At)
	}
	return result
}

func (d *Decoder) judge(exit Exit, result TurnResult) *Failure {
	t := &d.turn
	switch {
	case t.finished && t.failure == nil && (exit.Stopped || exit.Code == 0 || t.forgiven):
		return nil
	case t.barred != nil && exit.Cause == nil:
		return t.barred
	case t.hopeless && (exit.Stopped || t.failure == nil):
		return t.trouble
	case exit.Cause != nil:
		return t.behind(exit.Cause)
	case t.failure != nil:
		return t.overruled(t.withStatus(*t.failure, exit), t.failure.Message)
	case t.trouble != nil:
		return t.trouble
	case exit.Code != 0 || exit.Stopped:
		return d.fromExit(exit, result.Final)
	case !d.structured:
		return cmp.Or(t.forgeFailure(exit.Stderr), t.silentLimit(exit.Stderr))
	case t.format == Gemini: // which may exit before its output has left a pipe
		return nil
	}
	return cmp.Or(result.Denial(), &Failure{Class: Crash, Message: "the agent exited without a final result"})
}

// silentLimit finds the usage limit of a program that says nothing else, and exits 0, as kiro does.
func (t *turn) silentLimit(stderr string) *Failure {
	if t.working || stderr == "" {
		return nil
	}
	complaint := lastLines(stderr, 8)
	if failure := t.overruled(Failure{Message: complaint}, complaint); failure.Class == UsageLimit {
		return failure
	}
	return nil
}

// behind blames a timeout on the provider if the CLI was waiting for it.
func (t *turn) behind(cause *Failure) *Failure {
	trouble := cmp.Or(t.failure, t.trouble)
	if cause.Class == Interrupted || trouble == nil {
		return cause
	}
	if trouble = t.overruled(*trouble, trouble.Message); trouble.Class.Passing() {
		return trouble
	}
	return cause
}

// withStatus uses the HTTP status that gemini gives, modulo 256, as its own.
func (t *turn) withStatus(failure Failure, exit Exit) Failure {
	if status := int64(exit.Code + 256); t.format == Gemini && !exit.Stopped && status >= 400 {
		return *diagnose(status, failure.Message)
	}
	return t.withExit(failure, exit)
}

// withExit uses an exit status to which the CLI gives a meaning.
func (t *turn) withExit(failure Failure, exit Exit) Failure {
	if t.format == Gemini && !exit.Stopped {
		failure.Class = cmp.Or(geminiExits[exit.Code], failure.Class)
	}
	return failure
}

// fromExit explains a process that failed without saying why in its stream.
func (d *Decoder) fromExit(exit Exit, said string) *Failure {
	status := fmt.Sprintf("exit status %d", exit.Code)
	if exit.Code < 0 {
		status = "killed by a signal"
	}
	// Once an agent is at work, its standard error may hold a tool's output.
	// Only the last line can then be the CLI's own. cursor's holds none, and its errors are long.
	depth, working := 8, d.turn.working
	if working && d.turn.format != Cursor {
		depth = 1
	}
	complaint := lastLines(exit.Stderr, depth)
	failure := *diagnose(0, complaint)
	switch {
	case exit.Code < 0, working && (d.structured || failure.Class == Setup):
		failure.Class = Crash
	case !working && proc.NotStarted(exit.Code):
		failure.Class = Setup
	}
	if words := cmp.Or(lastLines(exit.Stderr, 8), lastLines(said, 3)); words != "" {
		status = fmt.Sprintf("%s (%s)", lastBytes(words, maxMessage-32), status)
	}
	failure.Message = status
	return d.turn.overruled(d.turn.withExit(failure, exit), complaint)
}

// chatter is what CLIs print on standard error when all is well.
var chatter = anyCase(`^(Reading prompt from stdin|YOLO mode is enabled|Approval mode overridden|Ripgrep is not available|Warning: 256-color)`)

func lastLines(text string, n int) string {
	kept := slices.DeleteFunc(strings.Split(plain.Text(text), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || chatter().MatchString(line)
	})
	return strings.Join(kept[max(0, len(kept)-n):], "\n")
}

// settled returns the failure fit to print, with its reset time worked out.
func (f Failure) settled(now time.Time) *Failure {
	f.Message = strings.TrimSpace(plain.Text(f.Message[:min(len(f.Message), maxMessage)]))
	f.Message = cmp.Or(f.Message, "the agent reported an error, and no reason")
	if !f.Class.Passing() {
		f.ResetAt, f.Lasts = time.Time{}, 0
	} else if f.ResetAt.IsZero() {
		f.ResetAt = resetTime(f.Message, now)
	}
	// A rate limit that lasts this long is a quota.
	if f.Class == Overload && f.ResetAt.After(now.Add(10*time.Minute)) {
		f.Class = UsageLimit
	}
	return &f
}
