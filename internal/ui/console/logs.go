package console

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/view/history"
)

// A LogPrinter prints what jobs were told and what they wrote, from the files
// that the run keeps. It follows files that are still growing. With several jobs
// running, it names each one as it turns to it.
type LogPrinter struct {
	Run workspace.Run
	Out io.Writer
	// Prompts and Output choose what is printed of each job.
	Prompts, Output bool
	// Raw gives the files as they are stored, with no headings. Unless Out is
	// a Terminal, even their escapes are kept.
	Raw, Terminal bool

	open []*source
	// speaker is the job that the last line came from.
	speaker *history.Job
	err     error
}

// A source is a job whose output has not all been printed.
type source struct {
	*history.Job
	begun bool
	tails map[string]*tail
}

// PrintLogs prints what the chosen jobs of a run have written so far.
func PrintLogs(out io.Writer, run ops.Run, choose JobChoice, withPrompts bool) error {
	jobs, err := run.Jobs()
	if err != nil {
		return err
	}
	if jobs, err = choose(jobs); err != nil {
		return err
	}
	printer := LogPrinter{Run: run.Run, Out: out, Prompts: withPrompts, Output: true}
	printer.Add(jobs)
	return printer.Print(true)
}

// Add takes on jobs, which the caller's story keeps up to date.
func (p *LogPrinter) Add(jobs []*history.Job) {
	for _, job := range jobs {
		p.open = append(p.open, &source{Job: job, tails: map[string]*tail{}})
	}
}

// Print prints what is new. With last set, it takes every job for ended.
func (p *LogPrinter) Print(last bool) error {
	p.open = slices.DeleteFunc(p.open, func(s *source) bool {
		ended := last || s.Outcome != history.Working
		p.advance(s, ended)
		return ended
	})
	return p.err
}

func (p *LogPrinter) advance(s *source, ended bool) {
	logs := history.Logs(p.Run, s.ID)
	// A job is in the journal a moment before its files are there.
	if p.err != nil || len(logs) == 0 && !ended {
		return
	}
	if !s.begun {
		s.begun = true
		p.begin(s)
	}
	if !p.Output {
		return
	}
	for _, log := range logs {
		if s.tails[log.Path] == nil {
			s.tails[log.Path] = p.newTail(s.Job, log)
		}
		t := s.tails[log.Path]
		p.err = cmp.Or(p.err, t.CopyNew(t.sink))
		if ended {
			t.flush()
		}
	}
	if ended {
		p.remark(s.Job, "--- "+s.Summary())
	}
}

func (p *LogPrinter) begin(s *source) {
	if s.Command != "" && p.Output {
		p.remark(s.Job, "$ "+s.Command)
	}
	prompt, err := os.ReadFile(p.Run.JobFile(s.ID, "prompt"))
	if err != nil || !p.Prompts {
		return
	}
	p.remark(s.Job, "--- prompt")
	p.say(s.Job, strings.TrimSuffix(string(prompt), "\n"))
	if p.Output {
		p.remark(s.Job, "--- output")
	}
}

// remark prints ralph's own words.
func (p *LogPrinter) remark(job *history.Job, text string) {
	if !p.Raw {
		p.say(job, text)
	}
}

func (p *LogPrinter) say(job *history.Job, text string) {
	if p.speaker != job && !p.Raw {
		gap := ""
		if p.speaker != nil {
			gap = "\n"
		}
		text = fmt.Sprintf("%s=== %s, job %d, %s\n%s", gap, job.Title(), job.ID, job.Began.Local().Format(time.DateTime), text)
	}
	p.speaker = job
	p.write(text + "\n")
}

func (p *LogPrinter) write(text string) {
	if !p.Raw || p.Terminal {
		text = plain.Text(text)
	}
	if p.err == nil {
		_, p.err = io.WriteString(p.Out, text)
	}
}
