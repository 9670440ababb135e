package command

import (
	"os"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"
	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ui/command/cmdline"
)

// TestReference holds the CLI reference and the man page to the commands.
func TestReference(t *testing.T) {
	app := NewApp("")
	pages := template.Must(template.New("").Funcs(template.FuncMap{
		"upper": strings.ToUpper,
		"cell":  strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace,
		"code":  func(s string) string { return "`" + strings.ReplaceAll(s, "|", `\|`) + "`" },
		"roff":  func(s string) string { return `\&` + roffEscapes.Replace(s) },
	}).ParseGlob("testdata/reference/*.tmpl"))
	manual := struct {
		Usage    string
		Flags    []flagEntry
		Commands []commandEntry
	}{app.Usage, flagEntries(app.Flags, nil), commandEntries("ralph", app.Commands, app.Flags)}
	for _, name := range []string{"cli.md", "ralph.1"} {
		var want strings.Builder
		if err := pages.ExecuteTemplate(&want, name+".tmpl", manual); err != nil {
			t.Fatal(err)
		}
		path := "../../../docs/" + name
		if os.Getenv("UPDATE") != "" {
			if err := os.WriteFile(path, []byte(want.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		got, _ := os.ReadFile(path)
		if diff := cmp.Diff(string(got), want.String()); diff != "" {
			t.Errorf("docs/%s is out of date; run `make docs`:\n%s", name, diff)
		}
	}
}

var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "…", "...")

type commandEntry struct {
	// Opens is the title of the group that begins with it, if one does.
	Opens           string
	Synopsis, Usage string
	Examples        []string
	Flags           []flagEntry
	// Below holds the subcommands at every depth.
	Below []commandEntry
}

type flagEntry struct{ Synopsis, Usage string }

func commandEntries(parent string, commands []*cli.Command, global []cli.Flag) (entries []commandEntry) {
	var group string
	for _, c := range commands {
		if c.Hidden {
			continue
		}
		path := parent + " " + c.Name
		entry := commandEntry{Synopsis: strings.TrimSpace(path + " " + c.ArgsUsage), Usage: c.Usage, Flags: flagEntries(c.Flags, global)}
		if c.Category != group {
			entry.Opens, group = c.Category, c.Category
		}
		_, shown, _ := strings.Cut(c.Description, cmdline.Examples())
		entry.Examples = strings.Split(shown, "\n  ")
		for _, sub := range commandEntries(path, c.Subcommands, global) {
			entry.Below = append(append(entry.Below, sub), sub.Below...)
		}
		entries = append(entries, entry)
	}
	return entries
}

// flagEntries words each flag as --help does, but names it once.
func flagEntries(flags, except []cli.Flag) (entries []flagEntry) {
	for _, flag := range (&cli.Command{Flags: flags}).VisibleFlags() {
		if slices.ContainsFunc(except, func(other cli.Flag) bool { return other.String() == flag.String() }) {
			continue
		}
		synopsis, usage, _ := strings.Cut(flag.String(), "\t")
		if once, _, repeats := strings.Cut(synopsis, " [ "); repeats {
			synopsis, usage = once, usage+" (repeatable)"
		}
		entries = append(entries, flagEntry{synopsis, usage})
	}
	return entries
}
