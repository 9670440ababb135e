package stream

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestAWrappedCLIIsRecognised(t *testing.T) {
	const refused = `{"type":"thread.started","thread_id":"1"}
{"type":"turn.failed","error":{"message":"unexpected status 401"}}
`
	if got := decode(Plain, "", "starting\n"+refused, Exit{}).Failure; got == nil || got.Class != Login {
		t.Errorf("a wrapped CLI's refused login gave %+v", got)
	}
	for name, c := range map[string]struct{ prompt, stdout string }{
		"quoted late": {"", strings.Repeat("words\n", 20) + refused},
		"echoed":      {"Explain:\n" + refused, "Explain:\n" + refused},
		"other JSON":  {"", `{"type":"init"}` + "\n"},
	} {
		if got := decode(Plain, c.prompt, c.stdout+"DONE\n", Exit{}); got.Failure != nil || !strings.HasSuffix(got.Final, "DONE") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWrappedTranscriptsReadAsTheirCLIs(t *testing.T) {
	shared := testkit.Shared(t)
	for _, o := range openings {
		files, _ := filepath.Glob(filepath.Join(shared, "transcripts", string(o.format), "*.jsonl"))
		for _, file := range files {
			raw, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasPrefix(string(raw), "{") {
				continue
			}
			if diff := cmp.Diff(decode(o.format, "", string(raw), Exit{}), decode(Plain, "", string(raw), Exit{})); diff != "" {
				t.Errorf("%s: %.300s", file, diff)
			}
		}
	}
}
