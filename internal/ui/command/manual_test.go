package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/dev/manual"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// TestTheManualsCommandsParse holds each `ralph …` and `make …` of the manual to
// the commands and the Makefile. TestGuides and TestPages in cmd/ralph run those in blocks.
func TestTheManualsCommandsParse(t *testing.T) {
	for _, page := range testkit.Must(manual.Pages(os.DirFS("../../.."))) {
		for _, line := range slices.Concat(page.Typed(), page.Mentioned()) {
			if err := parseLine(line); err != nil {
				t.Errorf("%s has `%s`: %v", page.Name, line, err)
			}
		}
	}
}

func TestAWrongLineInTheManualIsFound(t *testing.T) {
	for text, want := range map[string]string{
		"`ralph guidance --withdraw N`, `ralph run --reopen`, `ralph tools plan`": "",
		"`ralph answer CHOICE [TEXT]`, `make bench RUN='a|b'`, `ralph.yml`":       "",
		"```sh\nralph status | grep -c x   # --none\n```":                         "",
		"`ralph queue\nlsit`":                      `no command "lsit"`,
		"```sh\nralph run \\\n  --max-cots 3\n```": "no flag --max-cots",
		"```yaml\n- run: ralph prove --bse x\n```": "no flag --bse",
		"`ralph queue run --jobs two`":             "invalid value",
		"`ralph status --format xml`":              "xml",
		"`ralph queue show a b`":                   "at most 1",
		"`ralph run --rpc`":                        "lacks it",
		"```\nralph statsu\n```":                   "statsu",
		"`ralph tutorial`":                         "hidden",
		"`make lint tset`":                         `no target "tset"`,
	} {
		page := manual.Page{Text: text}
		var err error
		for _, line := range slices.Concat(page.Typed(), page.Mentioned()) {
			err = errors.Join(err, parseLine(line))
		}
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

var (
	shellWord   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	placeholder = regexp.MustCompile(`^[A-Z]+$`)
)

// parseLine passes a line that calls some other program.
func parseLine(line string) error {
	var words []string
	for _, word := range shellWord.FindAllString(line, -1) {
		if strings.ContainsAny(word[:1], "|&;<>") {
			break
		}
		if word != "…" {
			words = append(words, strings.Trim(word, `"'`))
		}
	}
	switch {
	case len(words) < 2:
		return nil
	case words[0] == "ralph":
		return parseRalph(words)
	case words[0] == "make":
		return findTargets(words[1:])
	}
	return nil
}

func findTargets(words []string) error {
	makefile, err := os.ReadFile("../../../Makefile")
	if err != nil {
		return err
	}
	for _, word := range words {
		rule := regexp.MustCompile(`(?m)^([\w-]+ )*` + regexp.QuoteMeta(word) + `( [\w-]+)*:`)
		if !strings.Contains(word, "=") && !rule.Match(makefile) {
			return fmt.Errorf("the Makefile has no target %q", word)
		}
	}
	return nil
}

// parseRalph takes the words as far as Main would before the command acts.
// Prose may name a command or its last flag alone, and puts capitals for values.
func parseRalph(words []string) error {
	app := NewApp("")
	app.Writer = io.Discard
	equip(app.Commands, append([]string{defaultCommand}, words...))
	_, command, _ := findCommand(app, words[1:])
	if command != nil {
		if command.Hidden {
			return errors.New("that command is hidden")
		}
		command.Before, command.Action = nil, func(c *cli.Context) error { return checkOperands(command.ArgsUsage, c.NArg()) }
		if last := words[len(words)-1]; takesValue(lookupFlag(command, last), last) {
			words = words[:len(words)-1]
		}
	} else {
		app.Command(defaultCommand).Action = func(*cli.Context) error { return nil }
	}
	for i, word := range words {
		if placeholder.MatchString(word) {
			words[i] = "1"
		}
	}
	args, err := normalize(app, words)
	if err != nil {
		return err
	}
	return app.Run(args)
}

func checkOperands(usage string, given int) error {
	if most := len(strings.Fields(usage)); given > most && !strings.ContainsAny(usage, ".…") {
		return fmt.Errorf("it takes at most %d operands", most)
	}
	return nil
}
