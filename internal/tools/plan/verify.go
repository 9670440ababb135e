package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/text/lazy"
)

// A Verify field is runnable only where exit status 0 is plainly what it asks
// for. "`grep -c x f` returns 0" asks for the opposite, and is prose.
var (
	// glue is what may stand around commands in backticks.
	glue        = lazy.Compile(`(?i)^(?:[\s,.;:&→—–-]|\b(?:run|and|then|both|all|tests?|should|must|with|pass(?:es)?|succeeds?|successfully|is green|exits?(?: with)?(?: code| status)? 0|(?:without|no) errors)\b)*$`)
	aside       = lazy.Compile(`\([^()]*\)`)
	contrary    = lazy.Compile(`(?i)fail|non-?zero|\b(?:no|not|nothing|empty|expect\w*|should|returns?|prints?|shows?|outputs?|manual\w*|exits? [1-9])\b`)
	placeholder = lazy.Compile(`\{\{\w+\}\}|(?:^|[\s=/])<[a-z][\w -]*[a-z]>(?:$|[\s/])`)
	shellFence  = lazy.Compile("^(?:```+|~~~+)\\s*(?:sh|bash|zsh|shell)?$")
	program     = lazy.Compile(`^(?:! )?(?:[A-Z_]+=\S* )*(?:\.{1,2}/\S+|\[|true$|false$|(?:bash|bundle|bunx?|cargo|cat|cd|cmp|composer|curl|deno|diff|docker|dotnet|echo|exit|gh|git|go|gradle|grep|jq|just|ls|make|mix|mvn|mypy|node|npm|npx|php|pnpm|poetry|pytest|python3?|rg|ruby|ruff|sh|shellcheck|swift|tsc|uv|yarn)(?:\s|$)|test (?:[-!"$]|\S+ [-=!]))`)
	wordy       = lazy.Compile(`(?i)\s(?:sure|the|that|to|is|are|and|should|pass(?:es)?|succeeds?|shows?|returns?|works?|exits?|runs|fails?|for)(?:\s|$)|[a-z]\.$`)
	runWord     = lazy.Compile(`^(?i:run):?\s+`)
	quoted      = lazy.Compile(`"[^"]*"|'[^']*'`)
)

func readVerify(fields []field) (verify string, runnable bool) {
	var commands, texts []string
	runnable = true
	for _, f := range fields {
		if nothing().MatchString(f.value) {
			continue
		}
		found, ok := f.commands()
		commands, runnable = append(commands, found...), runnable && ok
		texts = append(texts, strings.TrimSpace(f.value+"\n"+joinLines(f.lines)))
	}
	if !runnable || len(commands) == 0 || slices.ContainsFunc(commands, hasPlaceholder) {
		return strings.Join(texts, "\n"), false
	}
	return chain(commands), true
}

func hasPlaceholder(command string) bool {
	return placeholder().MatchString(quoted().ReplaceAllString(command, "''"))
}

// commands reports false if the field asks for anything more than them.
func (f field) commands() (commands []string, ok bool) {
	if f.value != "" && shellFence().MatchString(f.value) {
		f = field{lines: append([]line{{text: f.value}}, f.lines...)}
	}
	for _, item := range f.items() {
		found, ok := commandsIn(item)
		if !ok {
			return nil, false
		}
		commands = append(commands, found...)
	}
	scripts, ok := scriptsIn(f.lines)
	return append(commands, scripts...), ok
}

func commandsIn(text string) ([]string, bool) {
	spans := spansOf(text)
	if bare := runWord().ReplaceAllString(text, ""); len(spans) == 0 && program().MatchString(bare) {
		return []string{bare}, !isWordy(bare)
	}
	around := codeSpan().ReplaceAllString(text, " ")
	if slices.ContainsFunc(aside().FindAllString(around, -1), contrary().MatchString) {
		return nil, false
	}
	return spans, glue().MatchString(aside().ReplaceAllString(around, "")) && !slices.ContainsFunc(spans, isFileName)
}

func isWordy(text string) bool {
	return wordy().MatchString(quoted().ReplaceAllString(text, "''")) || strings.Contains(text, " (")
}

// addCheck takes an entry of a list that the plan itself calls commands, so it
// may name any program, and say what the command is for.
func (p *Plan) addCheck(s *source, line int, text string) {
	commands, ok := commandsIn(text)
	first, _ := utf8.DecodeRuneInString(text)
	switch spans := spansOf(text); {
	case ok:
	case len(spans) == 1 && !isFileName(spans[0]):
		commands, ok = spans, !contrary().MatchString(codeSpan().ReplaceAllString(text, " "))
	case len(spans) == 0 && unicode.IsLower(first):
		commands, ok = []string{text}, !isWordy(text)
	}
	if !ok || slices.ContainsFunc(commands, hasPlaceholder) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s:%d: %q is not plainly a command, so it is not run: give the command alone", s.path, line, text))
		return
	}
	p.Checks = append(p.Checks, commands...)
}

// isFileName tells "`a.test.ts` passes" from a command.
func isFileName(span string) bool {
	return pathInText().MatchString(span) && strings.Contains(span, ".") && !strings.HasPrefix(span, "./") && !strings.HasSuffix(span, ".sh")
}

// scriptsIn returns the fenced blocks, each made to stop at its first failure.
func scriptsIn(lines []line) (scripts []string, ok bool) {
	for i := 0; i+1 < len(lines); i++ {
		if lines[i].kind == code || lines[i+1].kind != code {
			continue
		}
		if !shellFence().MatchString(lines[i].text) {
			return nil, false
		}
		var script []string
		margin := lines[i+1].raw[:len(lines[i+1].raw)-len(strings.TrimLeft(lines[i+1].raw, " \t"))]
		for ; i+1 < len(lines) && lines[i+1].kind == code; i++ {
			script = append(script, strings.TrimPrefix(strings.TrimPrefix(lines[i+1].raw, margin), "$ "))
		}
		text := strings.TrimSpace(strings.Join(script, "\n"))
		if strings.Contains(text, "\n") {
			text = "set -e\n" + text
		}
		if text != "" {
			scripts = append(scripts, text)
		}
	}
	return scripts, true
}

// chain joins commands so that each starts in the same folder and all must pass.
func chain(commands []string) string {
	if len(commands) == 1 {
		return commands[0]
	}
	if !slices.ContainsFunc(commands, func(c string) bool { return strings.ContainsAny(c, ";|&#\n") || strings.HasPrefix(c, "cd ") }) {
		return strings.Join(commands, " && ")
	}
	// A subshell on the left of && would ignore its own `set -e`.
	return "set -e\n(\n" + strings.Join(commands, "\n)\n(\n") + "\n)"
}
