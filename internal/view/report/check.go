package report

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/lazy"
)

// A Check is the latest of the times that one command gave one result.
type Check struct {
	job.Evidence
	Hat string `json:"hat"`
	// Job is the number to give `ralph logs --job`.
	Job   int `json:"job"`
	Times int `json:"times"`

	seq int
	// gated reports that a gate made it, on the events of Hat.
	gated bool
	// mended marks a failure whose cause is gone, though nothing repeated this very check.
	mended bool
}

// The kinds of evidence that no helper reports.
const (
	kindGate    = "gate"
	kindCommand = "command"
)

// judges reports whether a check is of finished work, and not one that comes before the work.
func (c Check) judges() bool { return c.Kind != "baseline" && c.Kind != "red" }

// proves is like judges, but also leaves out checks that read the code and never run it.
func (c Check) proves() bool { return c.judges() && c.Kind != "contracts" && c.Kind != "stubs" }

// repeats keeps apart two proofs that hold but were asked for by different hats, as their levels may differ.
func (c Check) repeats(other Check) bool {
	apart := c.isProof() && c.Holds && other.Holds && (c.Hat != other.Hat || c.gated != other.gated)
	return c.Kind == other.Kind && c.Command == other.Command && !apart
}

// mend acts on a command whose checks all held. That answers a failure in work that
// was set aside since, and one of the same hat's unless it looked at the same files
// with another command.
func (d *dossier) mend(step journal.Step, passed []job.Evidence, changed int) {
	if !slices.ContainsFunc(passed, func(e job.Evidence) bool { return Check{Evidence: e}.proves() }) ||
		slices.ContainsFunc(passed, func(e job.Evidence) bool { return !e.Holds }) {
		return
	}
	for i, c := range d.checks {
		again := c.seq < changed || slices.ContainsFunc(passed, func(e job.Evidence) bool { return e.Command == c.Command })
		if !c.Holds && (c.seq < d.undone || c.Hat == step.Ended.Work.Info().Hat && !c.gated && again) {
			d.checks[i].mended = true
		}
	}
}

func (d *dossier) addCheck(step journal.Step, e job.Evidence) {
	// Commands that differ each time must not fill the memory of a long run.
	const most = 100
	check := Check{Evidence: e, Hat: step.Ended.Work.Info().Hat, Job: step.Finished.Job, Times: 1, seq: step.Seq, gated: len(step.Gates) > 0}
	if at := slices.IndexFunc(d.checks, func(c Check) bool { return c.repeats(check) && c.Holds == check.Holds }); at >= 0 {
		check.Times += d.checks[at].Times
		d.checks = slices.Delete(d.checks, at, at+1)
	}
	d.checks = append(d.checks[max(0, len(d.checks)-most):], check)
}

var (
	// bookkeepers prove nothing by succeeding. ralph is one of them: those of its
	// helpers that check something say so as evidence.
	bookkeepers = strings.Fields("ralph git gh tee cp mv rm ln mkdir touch chmod sed")
	// probes are checks by themselves, but beside a bookkeeper they only guard its work.
	probes = strings.Fields("[ [[ test grep")
	filler = strings.Fields("echo printf cat date sleep cd set unset local trap export read shift exit continue break true : fi done esac for case")
)

var (
	inert      = lazy.Compile(`(?m)'[^']*'|"(?:\\.|[^"\\])*"|(?:^|\s)#.*$|\d*>&\d+|\\\n|\$\{[^}]*\}`)
	hereText   = lazy.Compile(`(?s)<<.*`)
	separators = lazy.Compile("[\n;&|(){}`]")
	preamble   = lazy.Compile(`^\s*(?:(?:then|else|do|!|exec|env|\w+=\S*)(?:\s+|$))*`)
	condition  = lazy.Compile(`^\s*(?:if|elif|while|until)\s`)
	likeATest  = lazy.Compile(`(?i)test|check|verif|lint`)
	arithmetic = lazy.Compile(`\$\(\([^()]*\)\)`)
	// A probe of a variable alone looks at none of the work.
	ofVariable = lazy.Compile(`(?:\[\[?|\btest) +(?:-[zn] +"?\$\{?\w+\}?"?|"?\$\{?\w+\}?"? +[!=]?=)`)
	ralphBin   = lazy.Compile(`"?\$\{?RALPH_BIN\}?"?`)
)

// isCheck guesses whether a command that reports no evidence was a check. It must
// run more than bookkeepers, and if it wrote files or commits, look like a test.
func isCheck(command eventloop.RunCommand, wrote bool) bool {
	var keptBooks, probed bool
	for _, words := range simpleCommands(command) {
		switch program := path.Base(words[0]); {
		case slices.Contains(bookkeepers, program):
			keptBooks = true
		case slices.Contains(probes, program):
			probed = probed || !slices.ContainsFunc(words, func(word string) bool { return !isCode(word) })
		case strings.Contains(command.Shell, program+"()"): // a function, whose body is judged by itself
		case slices.Contains(filler, program) || strings.HasPrefix(words[0], ">"):
		case !wrote || likeATest().MatchString(strings.Join(words, " ")):
			return true
		}
	}
	return probed && !keptBooks
}

// simpleCommands splits a script roughly, leaving out the conditions of ifs and loops.
func simpleCommands(command eventloop.RunCommand) (all [][]string) {
	script, argv := command.Shell, command.Argv
	if len(argv) > 2 && strings.HasSuffix(argv[0], "sh") && strings.HasPrefix(argv[1], "-") && strings.HasSuffix(argv[1], "c") {
		script = argv[2]
	} else if len(argv) > 0 {
		return [][]string{argv}
	}
	script = ofVariable().ReplaceAllString(arithmetic().ReplaceAllString(script, "0"), "true")
	script = inert().ReplaceAllString(hereText().ReplaceAllString(ralphBin().ReplaceAllString(script, "ralph"), ""), " ")
	for _, part := range separators().Split(script, -1) {
		if words := strings.Fields(preamble().ReplaceAllString(part, "")); len(words) > 0 && !condition().MatchString(part) {
			all = append(all, words)
		}
	}
	return all
}
