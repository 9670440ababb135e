package stream

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// failedWith returns how a CLI's turn is judged when it ends on an error, told in that CLI's way.
func failedWith(cli, message string, rules Rules) Failure {
	quoted, _ := json.Marshal(message)
	format, exit := Format(cli), Exit{Code: 1, At: recordedAt}
	stdout, inStream := map[Format]string{
		Claude:   `{"type":"result","is_error":true,"result":%s}`,
		Codex:    `{"type":"turn.failed","error":{"message":%s}}`,
		Gemini:   `{"type":"result","status":"error","error":{"message":%s}}`,
		Opencode: `{"type":"error","error":{"name":"APIError","data":{"message":%s}}}`,
		Pi:       `{"type":"message_end","message":{"role":"assistant","stopReason":"error","errorMessage":%s}}`,
		Amp:      `{"type":"result","subtype":"error_during_execution","is_error":true,"error":%s}`,
	}[format]
	switch {
	case cli == "forge":
		format, exit.Code, exit.Stderr = Plain, 0, "a tool's noise\n\x1b[31m●\x1b[0m [10:11:12] ERROR: "+message+"\n"
	case cli == "kiro":
		format, exit.Stderr = Plain, message
	case !inStream:
		stdout, exit.Stderr = `{"type":"system","subtype":"init"}`, message
	}
	d := NewDecoder(format, "", nil)
	d.Heed(rules)
	feed(d, []byte(strings.Replace(stdout, "%s", string(quoted), 1)))
	if failure := d.Result(exit).Failure; failure != nil {
		return *failure
	}
	return Failure{}
}

// A sample is a line of testdata/errors.tsv. Its column "from" says where the words were
// found: in a recording, in the CLI's source, or in a user's report. The unchecked may be made up.
type sample struct {
	cli, message string
	class        Class
	lasts        time.Duration
}

func samples(t *testing.T) (all []sample) {
	table, err := os.ReadFile("testdata/errors.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		lasts, _ := time.ParseDuration(cells[2])
		all = append(all, sample{cli: cells[0], class: Class(cells[1]), lasts: lasts, message: strings.ReplaceAll(cells[4], `\n`, "\n")})
	}
	return all
}

func TestEachErrorHasItsClass(t *testing.T) {
	for _, s := range samples(t) {
		if got := failedWith(s.cli, s.message, Rules{}); got.Class != s.class || got.Lasts != s.lasts {
			t.Errorf("%s: %q is %s and lasts %v; want %s and %v", s.cli, s.message, got.Class, got.Lasts, s.class, s.lasts)
		}
	}
}

func TestEveryWordingDecidesSomeError(t *testing.T) {
	unused := map[Wording]bool{}
	for _, wording := range slices.Concat(append(slices.Collect(maps.Values(cliWordings)), providerWordings)...) {
		unused[wording] = true
	}
	for _, s := range samples(t) {
		if wording, _ := firstMatch(slices.Concat(cliWordings[s.cli], providerWordings), s.message); wording.Class == s.class {
			delete(unused, wording)
		}
	}
	for wording := range unused {
		t.Errorf("testdata/errors.tsv has no error for %q", wording.Pattern)
	}
}

func TestAnAgentThatQuotesAnErrorHasNone(t *testing.T) {
	var talk strings.Builder
	for _, s := range samples(t) {
		talk.WriteString(s.message + "\n● [10:11:12] ERROR: " + s.message + "\n")
	}
	quoted, _ := json.Marshal(talk.String())
	escaped := string(quoted[1 : len(quoted)-1])
	turns := []recording{{format: Plain, stdout: []byte(talk.String() + "\n")}}
	for format := range dialects {
		turns = append(turns, find(t, string(format)+"/tool").with("All done.", escaped, "TOOL_42_OUTPUT", escaped))
	}
	for _, turn := range turns {
		if result, _ := turn.decode(); result.Failure != nil {
			t.Errorf("%s: %+v", turn, result.Failure)
		}
		d := NewDecoder(turn.format, "", nil)
		d.Heed(Rules{Wordings: []Wording{{Class: UsageLimit, Pattern: "quota|limit|error"}}})
		feed(d, turn.stdout[:strings.LastIndexByte(strings.TrimSpace(string(turn.stdout)), '\n')])
		if result := d.Result(Exit{Code: 1}); classOf(result) != Crash {
			t.Errorf("%s, when it then dies: %+v", turn, result.Failure)
		}
	}
}

func TestAStatedDelayIsAWait(t *testing.T) {
	const message = "You exceeded your current quota, please check your plan and billing details.\n" +
		"* Quota exceeded for metric: generate_content_free_tier_requests, limit: 10\nPlease retry in 39s."
	for _, cli := range []string{"gemini", "opencode", "pi", "forge"} {
		if got := failedWith(cli, message, Rules{}); got.Class != Overload || !got.ResetAt.Equal(recordedAt.Add(39*time.Second)) {
			t.Errorf("%s: %+v", cli, got)
		}
	}
	turn := find(t, "gemini/429").with("Quota exceeded.", "Please check your plan and billing details.")
	if result, _ := turn.decode(); classOf(result) != Overload {
		t.Errorf("with its status: %+v", result.Failure)
	}
}

func TestTheUsersWordingsComeFirst(t *testing.T) {
	rules := Rules{Wordings: []Wording{{Class: UsageLimit, Pattern: "pool is dry", Lasts: time.Hour}}}
	for _, cli := range []string{"claude", "codex", "gemini", "opencode", "pi", "amp", "cursor", "forge", "kiro"} {
		if got := failedWith(cli, "401 Unauthorized: the team's POOL IS DRY", rules); got.Class != UsageLimit || got.Lasts != time.Hour {
			t.Errorf("%s: %+v", cli, got)
		}
		if got := failedWith(cli, "401 Unauthorized", rules); got.Class != Login {
			t.Errorf("%s, with another error: %+v", cli, got)
		}
	}
	d := NewDecoder(Codex, "", nil)
	d.Heed(Rules{Wordings: []Wording{{Class: Overload, Pattern: "401"}}})
	if feed(d, find(t, "codex/401").stdout); d.Hopeless() {
		t.Error("retries that the user expects to pass were cut short")
	}
}

func TestGeminisExitStatusTellsARefusedLogin(t *testing.T) {
	for _, stdout := range []string{"", `{"type":"result","status":"error","error":{"message":"Nobody is here."}}`} {
		exit := Exit{Code: 41, Stderr: "Nobody is here."}
		if got := classOf(decode(Gemini, "", stdout, exit)); got != Login {
			t.Errorf("gemini: %s", got)
		}
		if got := classOf(decode(Plain, "", "", exit)); got != Crash {
			t.Errorf("another program: %s", got)
		}
	}
}

func TestForgeFailsOnlyByItsOwnErrorLine(t *testing.T) {
	if got := decode(Plain, "", "Done.\n", Exit{Stderr: "ERROR: 429 Too Many Requests\n● [10:11:12] Finished\n"}); got.Failure != nil {
		t.Errorf("%+v", got.Failure)
	}
}

func TestALimitWithStatusZero(t *testing.T) {
	const limit = "Monthly request limit reached\nThe limits reset on 08/01\n"
	if got := decode(Plain, "", "", Exit{Stderr: limit}); classOf(got) != UsageLimit {
		t.Errorf("%+v", got.Failure)
	}
	for stderr, stdout := range map[string]string{limit: "Done.\n", "KIRO_API_KEY is set\n": "", "ok TestUsageLimit: usage limit\n": ""} {
		if got := decode(Plain, "", stdout, Exit{Stderr: stderr}); got.Failure != nil {
			t.Errorf("%q: %+v", stderr, got.Failure)
		}
	}
}

func TestCursorsLimitInTheMiddleOfATurn(t *testing.T) {
	work, _, _ := strings.Cut(string(find(t, "cursor/tool").stdout), `{"type":"result"`)
	for _, s := range samples(t) {
		if s.cli != "cursor" || s.class != UsageLimit {
			continue
		}
		if got := decode(Cursor, "", work, Exit{Code: 1, Stderr: s.message}); classOf(got) != UsageLimit || !got.Uncounted {
			t.Errorf("%q: %+v, failure %+v", s.message, got, got.Failure)
		}
	}
}

func TestCursorsRejectedCallIsADenial(t *testing.T) {
	if result, _ := find(t, "cursor/tool").with(`"result":{"success"`, `"result":{"rejected"`).decode(); !slices.Equal(result.Denied, []string{"shell"}) {
		t.Errorf("denied %q", result.Denied)
	}
}
