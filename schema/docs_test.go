package schema_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/grammar"
)

const (
	manualPath = "../docs/configuration.md"
	marker     = "<!-- The rest is generated from internal/lang/grammar: UPDATE=1 go test ./schema -->\n"
)

func readManual(t *testing.T) string {
	text, err := os.ReadFile(manualPath)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualListsEveryKey(t *testing.T) {
	got := readManual(t)
	prose, _, _ := strings.Cut(got, marker)
	want := prose + marker + keyTables()
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(manualPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("run UPDATE=1 go test ./schema\n%s", diff)
	}
}

func TestTheManualsExamples(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```\n(?:\n```text\n(.*?)\n```)?").FindAllStringSubmatch(readManual(t), -1)
	if len(blocks) == 0 {
		t.Fatal("no examples")
	}
	for _, block := range blocks {
		w, err := hats.Parse("ralph.yml", block[1])
		if err == nil {
			err = w.Warnings
		}
		if diff := cmp.Diff(block[2], err.Error()); diff != "" {
			t.Error(diff)
		}
	}
}

func keyTables() string {
	const header = "\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n"
	var top, sections, foreign strings.Builder
	var section string
	grammar.File.Walk("", func(path string, f *grammar.Shape) {
		isRoot := path == f.Name
		switch {
		case f.Ignored:
			fmt.Fprintf(&foreign, "| `%s` | Warning | %s |\n", path, f.Doc)
		case f.Refused:
			fmt.Fprintf(&foreign, "| `%s` | Error | %s |\n", path, f.Doc)
		case strings.Contains(path, "fallback[]"):
		case isRoot && f.Name != "tune" && (f.Kind == grammar.Object || f.Kind == grammar.Map):
			section = path + "."
			fmt.Fprintf(&sections, "\n### %s\n\n%s\n%s", path, f.Doc, header)
		case isRoot:
			top.WriteString(row(path, f))
		default:
			sections.WriteString(row(strings.TrimPrefix(path, section), f))
		}
	})
	fmt.Fprintf(&sections, "\n### A part's file\n\nIt may also have `version`, `description`, `params` and `events`, and must have `hats`.\n%s", header)
	grammar.Part.Walk("", func(path string, f *grammar.Shape) {
		if root, _, _ := strings.Cut(path, "."); grammar.File.Field(root) == nil {
			sections.WriteString(row(path, f))
		}
	})
	return "\n### Top level\n" + header + top.String() + sections.String() +
		"\n### Keys of ralph-orchestrator that have no effect\n\n| Key | Gives | Instead |\n|---|---|---|\n" + foreign.String()
}

func row(path string, f *grammar.Shape) string {
	var fallback string
	if f.Required {
		fallback = "required"
	} else if f.Default != nil {
		fallback = fmt.Sprintf("`%v`", f.Default)
	}
	kind := typeName(f)
	if f.Template {
		kind += " †"
	}
	if f.FromFile {
		kind += " ‡"
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", path, kind, fallback, f.Doc)
}

func typeName(s *grammar.Shape) string {
	switch {
	case s.Kind == grammar.List && s.Elem.Enum != nil:
		return "list of " + typeName(s.Elem)
	case s.Kind == grammar.Map && s.Enum != nil:
		return "mapping of `" + strings.Join(s.Enum, "`, `") + "`"
	case s.Enum != nil:
		return "`" + strings.Join(s.Enum, "`, `") + "`"
	}
	if s.Kind == grammar.Duration {
		return "duration"
	}
	return strings.TrimPrefix(strings.TrimPrefix(s.Kind.String(), "a "), "an ")
}
