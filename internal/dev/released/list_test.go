package released

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// TestLists holds the names that users' programs and files rely on.
func TestLists(t *testing.T) {
	t.Parallel()
	for name, gather := range map[string]func(*testing.T) names{
		"commands":        commands,
		"flags":           flags,
		"yaml-keys":       yamlKeys,
		"json-fields":     jsonFields,
		"stock-workflows": stockNames,
		"mcp-tools":       mcpTools,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if today := gather(t); !t.Failed() {
				holdTo(t, filepath.Join("testdata", "lists", name+".txt"), today)
			}
		})
	}
}

// names is a set of a list's lines.
type names map[string]bool

func (n names) add(words ...string) { n[strings.Join(words, " ")] = true }

func (n names) without(other names) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n)), func(name string) bool { return other[name] })
}

// holdTo fails unless the file lists just today's names. UPDATE=1 adds to it, and never takes away.
func holdTo(t *testing.T, path string, today names) {
	listed := names{}
	for line := range strings.Lines(testkit.Read(t, path)) {
		listed.add(strings.TrimSpace(line))
	}
	if gone := listed.without(today); len(gone) > 0 {
		t.Errorf("users rely on these, so bring them back:\n%s", strings.Join(gone, "\n"))
	}
	switch added := today.without(listed); {
	case len(added) == 0:
	case os.Getenv("UPDATE") == "":
		t.Errorf("%s lacks these. To promise them for good, run `UPDATE=1 go test ./internal/dev/released -run Lists`:\n%s",
			path, strings.Join(added, "\n"))
	default:
		maps.Copy(listed, today)
		testkit.Write(t, path, strings.Join(slices.Sorted(maps.Keys(listed)), "\n")+"\n", 0o644)
	}
}
