package session

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/workspace"
)

func TestAPromptFileMustBeText(t *testing.T) {
	w := &workspace.Workspace{Root: t.TempDir()}
	for raw, want := range map[string]string{
		"PK\x03\x04\x14\x00\x06\x00[Content_Types].xml": "",
		"%PDF-1.7\n1 0 obj":                             "",
		"D\x00o\x00\n\x00":                              "",
		"\xff\xfeD\x00o\x00\n\x00":                      "Do\n",
		"Mend this log:\r\na\x00b\x00":                  "Mend this log:\na\x00b\x00",
		"Read files that begin with %PDF-":              "Read files that begin with %PDF-",
	} {
		testkit.Write(t, w.Path("spec"), raw, 0o644)
		got, err := readPrompt(w, "spec")
		if refused := err != nil && strings.Contains(err.Error(), "is not plain text"); got != want || refused != (want == "") {
			t.Errorf("%q gave %q, %v", raw, got, err)
		}
	}
}
