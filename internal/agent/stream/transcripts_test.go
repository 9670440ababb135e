package stream

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/testkit"
)

// A recording is one run of a real CLI against a scripted model.
type recording struct {
	format Format
	name   string
	stdout []byte
	exit   Exit
}

var recordedAt = time.Date(2026, 12, 25, 8, 15, 0, 0, time.UTC)

func recordings(t testing.TB, dir string) (all []recording) {
	indexes, _ := filepath.Glob(filepath.Join(dir, "*", "index.tsv"))
	for _, index := range indexes {
		table, err := os.ReadFile(index)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
			if cells := strings.Split(row, "\t"); !strings.HasPrefix(cells[2], "spawn") {
				all = append(all, loadRecording(t, filepath.Dir(index), cells[0], cells[2]))
			}
		}
	}
	if len(all) == 0 {
		t.Fatalf("no recordings in %s", dir)
	}
	return all
}

func loadRecording(t testing.TB, dir, name, status string) recording {
	stdout, err := os.ReadFile(filepath.Join(dir, name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	stderr, _ := os.ReadFile(filepath.Join(dir, name+".stderr"))
	code, err := strconv.Atoi(status)
	exit := Exit{Code: code, Stderr: string(stderr), At: recordedAt}
	if err != nil { // it was still running
		exit.Stopped, exit.Cause = true, &Failure{Class: IdleTimeout}
	}
	return recording{format: Format(filepath.Base(dir)), name: name, stdout: stdout, exit: exit}
}

func (r recording) String() string { return string(r.format) + "/" + r.name }

func (r recording) decode() (result TurnResult, records []Record) {
	d := NewDecoder(r.format, "", func(record Record) { records = append(records, record) })
	feed(d, r.stdout)
	return d.Result(r.exit), records
}

// wantClass lists every recording that is a failure, by case or by CLI and case.
// Signals came from outside, so they are crashes.
var wantClass = map[Class]string{
	Login:           "401 billing bad-key no-login no-auth-type",
	Overload:        "429 500 500-no-retry overloaded gemini/empty-reply",
	UsageLimit:      "usage-limit usage-limit-subscription",
	Network:         "no-server no-server-bounded gemini/cut-once claude/stall",
	ContextOverflow: "context context-no-compact huge-stdin",
	Permission:      "claude/plan outside-no-auto",
	Setup:           "bad-model fails-late claude/root no-verbose full-auto no-git-sandboxed untrusted claude/slash-prompt qwen/slash-prompt",
	Crash:           "max-turns max-budget sigint sigkill sigterm sigterm-pid sigterm-npm-launcher sigterm-pid-npm-launcher",
	// These say nothing at all while they wait.
	IdleTimeout: "stall argv-open-stdin opencode/usage-limit pi/usage-limit qwen/usage-limit qwen/429",
	"":          "claude/argv-open-stdin gemini/argv-open-stdin",
}

func (r recording) wantClass() Class {
	for _, key := range []string{r.String(), r.name} {
		for class, names := range wantClass {
			if slices.Contains(strings.Fields(names), key) {
				return class
			}
		}
	}
	return ""
}

func (r recording) wantFinal() string {
	switch {
	case r.name == "empty-reply", r.String() == "gemini/big-output": // the latter lost its end on a pipe
		return ""
	case r.name == "background-finishes":
		return "Second answer."
	}
	return "All done. LOOP_COMPLETE"
}

func classOf(result TurnResult) Class {
	if result.Failure == nil {
		return ""
	}
	return result.Failure.Class
}

func TestRecordings(t *testing.T) { checkRecordings(t, "testdata") }

func TestEverySharedRecording(t *testing.T) {
	shared := testkit.Shared(t)
	checkRecordings(t, filepath.Join(shared, "transcripts"))
}

func checkRecordings(t *testing.T, dir string) {
	all := recordings(t, dir)
	t.Logf("%d recordings", len(all))
	for _, r := range all {
		result, _ := r.decode()
		if got, want := classOf(result), r.wantClass(); got != want {
			t.Errorf("%s: class %q, want %q: %+v", r, got, want, result.Failure)
		}
		if result.Failure != nil {
			continue
		}
		if result.Final != r.wantFinal() {
			t.Errorf("%s: final text %q, want %q", r, result.Final, r.wantFinal())
		}
		checkUsage(t, r, result.Usage)
	}
}

// checkUsage knows that each call of the scripted model took 1000 tokens, 400
// of them cached, and gave 50.
func checkUsage(t *testing.T, r recording, got Usage) {
	if r.format == Copilot || r.String() == "gemini/big-output" {
		if got != (Usage{}) {
			t.Errorf("%s: usage %+v from a stream that has none", r, got)
		}
		return
	}
	calls := max(got.Input/600, 1)
	if got.Input != 600*calls || got.Cached != 400*calls || got.Output != 50*calls {
		t.Errorf("%s: usage %+v is not that of %d calls", r, got, calls)
	}
	if priced := r.format == Claude || r.format == Opencode || r.format == Pi; got.CostReported != priced || priced != (got.CostUSD > 0) {
		t.Errorf("%s: cost in %+v", r, got)
	}
}

func find(t *testing.T, name string) recording {
	all := recordings(t, "testdata")
	at := slices.IndexFunc(all, func(r recording) bool { return r.String() == name })
	if at < 0 {
		t.Fatalf("no recording %s", name)
	}
	return all[at]
}

func TestCostCountsWhateverTheEnding(t *testing.T) {
	for name, want := range map[string]Usage{
		"claude/background-finishes": {1800, 1200, 150, 0.01044, true},
		"claude/max-turns":           {1200, 800, 100, 0.00696, true},
		"claude/sigint":              {600, 400, 50, 0.00348, true},
		"claude/sigkill":             {600, 400, 1, 0, false},
		"opencode/tool":              {1200, 800, 100, 0.00534, true},
		"pi/tool":                    {1200, 800, 100, 0.00534, true},
	} {
		result, _ := find(t, name).decode()
		got := result.Usage
		if got.CostUSD = math.Round(got.CostUSD*1e6) / 1e6; got != want {
			t.Errorf("%s: usage %+v, want %+v", name, got, want)
		}
	}
}

func TestEstimate(t *testing.T) {
	// opencode priced the same tokens at the same rates.
	result, _ := find(t, "codex/tool").decode()
	if got := result.Usage.Estimate(3, 0.3, 15); math.Abs(got-0.00534) > 1e-9 {
		t.Errorf("estimate %v, want 0.00534", got)
	}
}

func TestDeniedToolsAreNamed(t *testing.T) {
	for format, tool := range map[Format]string{Claude: "Bash", Gemini: "run_shell_command", Copilot: "bash", Qwen: "run_shell_command"} {
		result, _ := find(t, string(format)+"/no-permit").decode()
		if !slices.Equal(result.Denied, []string{tool}) || !strings.Contains(result.Denial().Message, tool) {
			t.Errorf("%s: denied %q, want %s", format, result.Denied, tool)
		}
	}
}

func TestStatedResets(t *testing.T) {
	for name, want := range map[string]time.Time{
		"claude/usage-limit-subscription": time.Unix(1798193910, 0),
		"copilot/usage-limit":             time.Unix(1798194234, 0),
		"codex/usage-limit":               time.Date(2026, 12, 25, 10, 15, 0, 0, time.UTC),
		"gemini/429":                      recordedAt.Add(3 * time.Second),
		"gemini/usage-limit":              {},
		"claude/usage-limit":              {},
	} {
		if result, _ := find(t, name).decode(); !result.Failure.ResetAt.Equal(want) {
			t.Errorf("%s: reset at %v, want %v", name, result.Failure.ResetAt, want)
		}
	}
}

func TestOnlyFutileRetriesAreCutShort(t *testing.T) {
	futile := strings.Fields("claude/401 codex/401 copilot/401 codex/no-server opencode/context")
	for _, r := range recordings(t, "testdata") {
		d := NewDecoder(r.format, "", nil)
		for line := range strings.Lines(string(r.stdout)) {
			if feed(d, []byte(line)); d.Hopeless() {
				break
			}
		}
		if want := slices.Contains(futile, r.String()); d.Hopeless() != want {
			t.Errorf("%s: hopeless is %v", r, d.Hopeless())
		} else if got := classOf(d.Result(Exit{Stopped: true})); want && got != r.wantClass() {
			t.Errorf("%s: class %q when cut short, want %q", r, got, r.wantClass())
		}
	}
}

func TestGeminisThinkingIsOutput(t *testing.T) {
	if result, _ := find(t, "gemini/tool").with(`"total_tokens":2100`, `"total_tokens":9100`).decode(); result.Usage.Output != 7100 {
		t.Errorf("usage %+v", result.Usage)
	}
}

func TestTokensThatAStreamLeavesOutAreNoted(t *testing.T) {
	for _, c := range []struct {
		turn recording
		want bool
	}{
		{find(t, "codex/fails-late"), true},
		{find(t, "codex/sigterm"), true},
		{find(t, "codex/401"), false}, // it never reached the model
		{find(t, "codex/tool"), false},
		{find(t, "opencode/tool").with(`"tool":"bash"`, `"tool":"task"`), true},
		{find(t, "opencode/tool"), false},
	} {
		if result, _ := c.turn.decode(); result.Uncounted != c.want {
			t.Errorf("%s: uncounted is %v", c.turn, result.Uncounted)
		}
	}
}

func TestAResultIsNotFinalWhileBackgroundWorkGoesOn(t *testing.T) {
	d := NewDecoder(Claude, "", nil)
	interim, rest, _ := strings.Cut(string(find(t, "claude/background-finishes").stdout), `{"type":"system","subtype":"task_updated"`)
	if feed(d, []byte(interim)); d.Finished() {
		t.Error("finished at the first result")
	}
	if feed(d, []byte("{"+rest)); !d.Finished() {
		t.Error("not finished at the second")
	}
}
