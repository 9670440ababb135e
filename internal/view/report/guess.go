package report

import (
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/text/lazy"
)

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

// looksLikeCheck serves hats with no `check` key, whose marks must stay as they are. The command
// must run more than bookkeepers, and if it wrote files or commits, look like a test.
func looksLikeCheck(command eventloop.RunCommand, wrote bool) bool {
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
