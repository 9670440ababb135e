package command

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/agent/backend"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/workflows"
)

// completionScripts ask the program itself, so they never go out of date.
// Where it has nothing to offer, they complete file names.
var completionScripts = map[string]string{
	"bash": `_ralph() {
  local line=${COMP_LINE:0:COMP_POINT} words word rest
  read -ra words <<<"$line"
  [[ $line == *' ' ]] && words+=('')
  local whole=${words[${#words[@]}-1]}
  COMPREPLY=()
  while IFS=$'\t' read -r word rest; do
    # bash replaces only what follows a colon.
    COMPREPLY+=("${word:${#whole}-${#2}}")
  done < <("$1" complete-words -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _ralph ralph
`,
	"zsh": `#compdef ralph
_ralph() {
  local -a found
  found=(${(f)"$("${words[1]}" complete-words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=("${(@)${(@)found//:/\\:}/$'\t'/:}")
  if (( $#found )); then _describe ralph found; else _files; fi
}
if [[ $funcstack[1] == _ralph ]]; then _ralph "$@"; else compdef _ralph ralph; fi
`,
	"fish": `function __ralph_complete
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    $words[1] complete-words -- $words[2..] "$last" 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$last"
end
complete -c ralph -f -a '(__ralph_complete)'
`,
}

func shells() []string { return slices.Sorted(maps.Keys(completionScripts)) }

func completionsCommand() *cli.Command {
	return &cli.Command{
		Name:      "completions",
		Usage:     "print a script that makes a shell complete commands and flags",
		ArgsUsage: strings.Join(shells(), "|"),
		Description: cmdline.Examples(`eval "$(ralph completions bash)"`, `ralph completions zsh >"${fpath[1]}/_ralph"`,
			"ralph completions fish >~/.config/fish/completions/ralph.fish"),
		Action: func(c *cli.Context) error {
			script, known := completionScripts[strings.ToLower(c.Args().First())]
			if !known {
				return fmt.Errorf("there is no completion for the shell %q: %s", c.Args().First(), phrase.Hint(c.Args().First(), shells()))
			}
			_, err := fmt.Fprint(c.App.Writer, script)
			return err
		},
	}
}

// completeWordsCommand prints what the last word may become, each with a tab and its meaning.
func completeWordsCommand() *cli.Command {
	return &cli.Command{Name: "complete-words", Hidden: true, HideHelpCommand: true, Action: func(c *cli.Context) error {
		words := append([]string{""}, c.Args().Slice()...)
		last := words[len(words)-1]
		for _, offer := range offers(c.App, words[1:max(1, len(words)-1)], last) {
			if strings.HasPrefix(offer, last) {
				fmt.Fprintln(c.App.Writer, offer)
			}
		}
		return nil
	}}
}

func offers(app *cli.App, before []string, last string) []string {
	_, command, _ := findCommand(app, before)
	below := app.Commands
	if command == nil {
		command = app.Command(defaultCommand)
	} else {
		below = command.Subcommands
	}
	if n := len(before); n > 0 && takesValue(lookupFlag(command, before[n-1]), before[n-1]) {
		return flagValues(lookupFlag(command, before[n-1]), last)
	}
	switch {
	case slices.Contains(before, "--"):
		return nil
	case strings.HasPrefix(last, "-"):
		return flagOffers(command)
	case command.Name == "completions":
		return shells()
	}
	var names []string
	for _, sub := range below {
		if !sub.Hidden {
			names = append(names, sub.Name+"\t"+sub.Usage)
		}
	}
	return names
}

func flagOffers(command *cli.Command) (names []string) {
	for _, flag := range append(command.VisibleFlags(), cli.HelpFlag) {
		if documented, ok := flag.(cli.DocGenerationFlag); ok {
			names = append(names, "--"+flag.Names()[0]+"\t"+strings.ReplaceAll(documented.GetUsage(), "`", ""))
		}
	}
	return names
}

func flagValues(flag cli.Flag, last string) (values []string) {
	switch name := flag.Names()[0]; {
	case name == "backend":
		return backend.Names()
	case name == "color":
		return []string{"auto", "always", "never"}
	case name == "format":
		_, choices, _ := strings.Cut(flag.(cli.DocGenerationFlag).GetUsage(), ": ")
		return strings.Split(choices, ", ")
	case name == "hats" && last != "":
		for _, stock := range workflows.Names() {
			values = append(values, "builtin:"+stock)
		}
	}
	return values
}
