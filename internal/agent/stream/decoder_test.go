package stream

import (
	"bytes"
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

func feed(d *Decoder, p []byte) { _, _ = d.Write(p) }

func decode(format Format, prompt, stdout string, exit Exit) TurnResult {
	d := NewDecoder(format, prompt, nil)
	feed(d, []byte(stdout))
	return d.Result(exit)
}

func TestAnEchoedPromptIsNotTheAgentsWord(t *testing.T) {
	const prompt = "# Task\n\nSend <event topic=\"example\">x</event> and end with\nDONE"
	for stdout, want := range map[string]string{
		prompt:                             "",
		prompt + "\n":                      "",
		"You said: " + prompt + "\n":       "",
		"Hello\n" + prompt + "\n":          "Hello",
		prompt + "\nDONE\n":                "DONE",
		prompt + "DONE\n":                  "DONE",
		"DONE\n":                           "DONE",
		"\x1b[32mDONE\x1b[0m\r\n":          "DONE",
		"# Task\nis easy\nDONE\n":          "is easy\nDONE",
		prompt + "\nNo.\n" + prompt + "\n": "No.",
		"> " + strings.ReplaceAll(prompt, "\n", "\r\n> "): "",
	} {
		if got := decode(Plain, prompt, stdout, Exit{}); got.Final != want || len(got.Tags) > 0 || got.Failure != nil {
			t.Errorf("%q gave %+v, want final %q", stdout, got, want)
		}
	}
}

func TestTags(t *testing.T) {
	for stdout, want := range map[string][]Tag{
		`<event topic="a">1</event> and <event target="x" topic="b.c"></event>`:                      {{"a", "1"}, {"b.c", ""}},
		"<event topic=\"a\">\n1 > 0\n\n2\n</event>":                                                  {{"a", "1 > 0\n\n2"}},
		"use <event topic=\"x\"> tags:\n<event topic=\"a\">1</event>":                                {{"a", "1"}},
		`<event topic="a">never closed`:                                                              nil,
		`<event name="a">1</event> <events topic="a">1</event>`:                                      nil,
		`<event topic="a">` + strings.Repeat("x", maxTagSize) + `</event><event topic="b">1</event>`: {{"b", "1"}},
	} {
		if diff := cmp.Diff(want, decode(Plain, "", stdout, Exit{}).Tags); diff != "" {
			t.Errorf("%.80q: %s", stdout, diff)
		}
	}
	if got := decode(Plain, "", strings.Repeat(`<event topic="a"></event>`, 500), Exit{}).Tags; len(got) != maxTags {
		t.Errorf("%d tags kept", len(got))
	}
}

func TestPlainFailures(t *testing.T) {
	for _, c := range []struct {
		stdout string
		exit   Exit
		want   Failure
	}{
		{"429: usage limit\n", Exit{Code: 1}, Failure{Class: Crash, Message: "429: usage limit (exit status 1)"}},
		{"", Exit{Code: 1, Stderr: "\x1b[31mNot logged in\n"}, Failure{Class: Login, Message: "Not logged in (exit status 1)"}},
		{"working\n", Exit{Code: 1, Stderr: "rate limit test\npanic"}, Failure{Class: Crash, Message: "rate limit test\npanic (exit status 1)"}},
		{"", Exit{Code: 127, Stderr: "sh: agent: not found"}, Failure{Class: Setup, Message: "sh: agent: not found (exit status 127)"}},
		{"working\n", Exit{Code: 127}, Failure{Class: Crash, Message: "working (exit status 127)"}},
		{"", Exit{Code: -1}, Failure{Class: Crash, Message: "killed by a signal"}},
	} {
		if diff := cmp.Diff(&c.want, decode(Plain, "", c.stdout, c.exit).Failure); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAStandInThatPrintsNoEventsIsReadAsText(t *testing.T) {
	if got := decode(Claude, "", "DONE\n", Exit{}); got.Final != "DONE" || got.Failure != nil {
		t.Errorf("%+v", got)
	}
	if got := decode(Claude, "", "DONE\n{\"type\":\"system\"}\n", Exit{}); got.Final != "" || classOf(got) != Crash {
		t.Errorf("a banner, then no result: %+v", got)
	}
}

func TestASubagentDoesNotSpeakForTheAgent(t *testing.T) {
	got := decode(Claude, "", `{"type":"assistant","message":{"content":[{"type":"text","text":"<event topic=\"a\">1</event>"}]},"parent_tool_use_id":"toolu_1"}
{"type":"result","result":""}`, Exit{})
	if got.Final != "" || len(got.Tags) > 0 {
		t.Errorf("%+v", got)
	}
}

func TestResetTime(t *testing.T) {
	now := time.Date(2026, 12, 25, 22, 0, 0, 0, time.UTC)
	for message, want := range map[string]string{
		"try again at 11:14 PM.":                "2026-12-25 23:15:00",
		"try again at 12:05 AM.":                "2026-12-26 00:06:00",
		"try again at 9:58 PM.":                 "2026-12-25 21:59:00",
		"try again at Jan 2nd, 2027 3:04 PM.":   "2027-01-02 15:05:00",
		"resets Jan 2, 3pm (UTC)":               "2027-01-02 15:01:00",
		"resets 10:18am (UTC)":                  "2026-12-26 10:19:00",
		"resets 10:18am (Nowhere/Land)":         "0001-01-01 00:00:00",
		"Please retry in 1.5s.":                 "2026-12-25 22:00:01",
		"try again in 1 day 2 hours 3 minutes.": "2026-12-27 00:03:00",
		"Your quota will reset after 1h2m3s.":   "2026-12-25 23:02:03",
		"try again later":                       "0001-01-01 00:00:00",
	} {
		if got := resetTime(message, now).UTC().Format(time.DateTime); got != want {
			t.Errorf("%q gave %s, want %s", message, got, want)
		}
	}
}

func TestAHugeLineTakesFlatMemory(t *testing.T) {
	chunk := bytes.Repeat([]byte(`a \"word\" \u00e9\\`), 1<<12)
	d := NewDecoder(Claude, "", nil)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	feed(d, []byte(`{"result":"`))
	for range 100 << 20 / len(chunk) {
		feed(d, chunk)
	}
	feed(d, []byte(`\nDONE","type":"result","total_cost_usd":2}`+"\n"))
	got := d.Result(Exit{})
	runtime.ReadMemStats(&after)
	if !strings.HasSuffix(got.Final, "\nDONE") || got.Usage.CostUSD != 2 || got.Failure != nil {
		t.Errorf("final ends %q, usage %+v, failure %+v", lastBytes(got.Final, 20), got.Usage, got.Failure)
	}
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 50 {
		t.Errorf("%d MiB allocated in all", allocated)
	}
}

func TestSpliceLeavesValidJSON(t *testing.T) {
	line := `{"a":"` + strings.Repeat(`x\"\\\\\ud83d\ude00\n`, 4) + `end"}`
	for head := 20; head < 45; head++ {
		for tail := 50; tail < 80; tail++ {
			if got := splice(line[:head], line[tail:]); !json.Valid([]byte(got)) {
				t.Fatalf("cut at %d and %d: %s", head, tail, got)
			}
		}
	}
}

func FuzzDecoder(f *testing.F) {
	for _, r := range recordings(f, "testdata") {
		f.Add(string(r.format), string(r.stdout), r.exit.Stderr, r.exit.Code, uint16(len(r.stdout)/2))
	}
	f.Add("text", "a\nb\n<event topic=\"a\">\n</event>", "a\nb", 0, uint16(3))
	f.Fuzz(func(t *testing.T, format, stdout, other string, code int, split uint16) {
		exit := Exit{Code: code, Stderr: other, At: recordedAt}
		whole := decode(Format(format), other, stdout, exit)
		d, at := NewDecoder(Format(format), other, nil), min(int(split), len(stdout))
		feed(d, []byte(stdout[:at]))
		feed(d, []byte(stdout[at:]))
		if diff := cmp.Diff(whole, d.Result(exit)); diff != "" {
			t.Errorf("a split changed the result: %s", diff)
		}
		if _, err := json.Marshal(whole); err != nil || whole.Usage.CostUSD < 0 {
			t.Errorf("no journal could keep %+v: %v", whole, err)
		}
		if f := whole.Failure; f != nil && (f.Class == "" || f.Message == "" || strings.Contains(f.Message, "\x1b")) {
			t.Errorf("failure %+v", f)
		}
	})
}

func BenchmarkAssistantText(b *testing.B) {
	text := strings.Repeat("Some words of an answer. ", 80)
	for format, line := range map[Format]string{
		Claude: `{"type":"assistant","message":{"id":"m","model":"m","content":[{"type":"text","text":"` + text + `"}],"usage":{"input_tokens":1}},"parent_tool_use_id":null}`,
		Codex:  `{"type":"item.completed","item":{"id":"i","type":"agent_message","text":"` + text + `"}}`,
		Gemini: `{"type":"message","role":"assistant","content":"` + text + `\n","delta":true}`,
		Plain:  text,
	} {
		b.Run(string(format), func(b *testing.B) {
			chunk := bytes.Repeat([]byte(line+"\n"), 32)
			d := NewDecoder(format, "a prompt", nil)
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				feed(d, chunk)
			}
		})
	}
}

func FuzzSkimAgreesWithGJSON(f *testing.F) {
	f.Add(`{"b":{"a":"}\"\\"}, "a" : [1, "x\n\u00e9", {"c":[]} ,null]}`)
	f.Add(`{"a":"\"quoted\"\t\\"}`)
	f.Add(`{"b":true,"a":-1.5e3}`)
	f.Fuzz(func(t *testing.T, line string) {
		object := gjson.Parse(line)
		got, want := field(object, "a"), object.Get("a")
		listed := slices.Collect(elements(got))
		if !json.Valid([]byte(line)) || strings.Contains(line, `"\u0061"`) {
			return // only no panic is asked
		}
		same := func(a, b gjson.Result) bool { return a.Type == b.Type && a.String() == b.String() }
		if !same(got, want) || want.IsArray() && !slices.EqualFunc(listed, want.Array(), same) {
			t.Errorf("got %q, want %q", got.Raw, want.Raw)
		}
	})
}

func TestAStreamNamesItsConversation(t *testing.T) {
	for _, c := range []struct {
		format       Format
		stdout, want string
	}{
		{Claude, `{"type":"system","session_id":"a"}` + "\n" + `{"type":"system","session_id":"b"}`, "a"},
		{Claude, "a warning\n" + `{"type":"system"}` + "\n" + `{"type":"result","session_id":"a"}`, "a"},
		{Claude, `{"type":"user","message":{"session_id":"another's"}}`, ""},
		{Codex, `{"type":"thread.started","thread_id":"a"}`, "a"},
		{Opencode, `{"type":"step_start","sessionID":"a"}`, "a"},
		{Gemini, `{"type":"init","session_id":"a"}`, ""},
	} {
		d := NewDecoder(c.format, "", nil)
		_, _ = d.Write([]byte(c.stdout))
		if got := d.Result(Exit{}).Conversation; got != c.want {
			t.Errorf("%s: %s names %q, want %q", c.format, c.stdout, got, c.want)
		}
	}
}
