package stream

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// TestConformance holds every format to the same account of the same turn: a
// few words, one shell command, and a last message.
func TestConformance(t *testing.T) {
	for format := range dialects {
		t.Run(string(format), func(t *testing.T) {
			turn := find(t, string(format)+"/tool")
			t.Run("records", func(t *testing.T) { conformRecords(t, turn) })
			t.Run("only the agent's words are signals", func(t *testing.T) { conformTags(t, turn) })
			t.Run("talk of errors is no error", func(t *testing.T) { conformTalk(t, turn) })
			t.Run("stopping", func(t *testing.T) { conformStopping(t, turn) })
			t.Run("no early finish", func(t *testing.T) { conformFinishing(t, turn) })
			t.Run("any pieces", func(t *testing.T) { conformPieces(t, turn) })
			t.Run("a huge tool result", func(t *testing.T) { conformHuge(t, turn) })
		})
	}
}

func (r recording) with(oldnew ...string) recording {
	r.stdout = []byte(strings.NewReplacer(oldnew...).Replace(string(r.stdout)))
	return r
}

func conformRecords(t *testing.T, turn recording) {
	result, records := turn.decode()
	records = slices.DeleteFunc(records, func(r Record) bool { return r.Kind == Spent })
	want := []Record{{Kind: Text, Text: "Working on it."}, {Kind: ToolCall, Text: "echo hi"}, {Kind: ToolResult, Text: "TOOL_42_OUTPUT"}, {Kind: Text, Text: "All done. LOOP_COMPLETE"}}
	if !slices.EqualFunc(records, want, func(got, want Record) bool { return got.Kind == want.Kind && strings.Contains(got.Text, want.Text) }) {
		t.Fatalf("records %+v", records)
	}
	if call, answer := records[1], records[2]; call.Tool == "" || answer.Tool != call.Tool || answer.Failed {
		t.Errorf("call %+v, answer %+v", call, answer)
	}
	if turn.format != Copilot && (result.Usage.Input != 1200 || result.Usage.Cached != 800 || result.Usage.Output != 100) {
		t.Errorf("usage %+v", result.Usage)
	}
}

func conformTags(t *testing.T, turn recording) {
	tag := func(topic string) string { return `<event topic=\"` + topic + `\">a\nb</event>` }
	result, _ := turn.with("Working on", tag("early"), "All done.", tag("late"),
		"PROMPT_MARKER", tag("prompt"), "TOOL_42_OUTPUT", tag("output"), "echo hi", tag("command")).decode()
	if diff := cmp.Diff([]Tag{{"early", "a\nb"}, {"late", "a\nb"}}, result.Tags); diff != "" {
		t.Error(diff)
	}
}

func conformTalk(t *testing.T, turn recording) {
	const talk = "[API Error: 429 You hit your usage limit, not logged in, overloaded]"
	turn = turn.with("All done.", talk, "TOOL_42_OUTPUT", talk)
	turn.exit.Stderr = talk
	if result, _ := turn.decode(); result.Failure != nil {
		t.Errorf("failure %+v", result.Failure)
	}
	beforeResult := bytes.LastIndexByte(bytes.TrimSpace(turn.stdout), '\n')
	turn.stdout, turn.exit.Code = turn.stdout[:beforeResult], 1
	if result, _ := turn.decode(); classOf(result) != Crash {
		t.Errorf("with exit status 1 and no result, failure %+v", result.Failure)
	}
}

func conformStopping(t *testing.T, turn recording) {
	turn.exit = Exit{Code: -1, Stopped: true, Cause: &Failure{Class: Interrupted}}
	if result, _ := turn.decode(); result.Failure != nil {
		t.Errorf("stopped after its result: %+v", result.Failure)
	}
	early, _, _ := strings.Cut(string(turn.stdout), "TOOL_42_OUTPUT")
	turn.stdout, turn.exit.Code = []byte(early), 0
	if result, _ := turn.decode(); classOf(result) != Interrupted || result.Final != "" && turn.format != Opencode {
		t.Errorf("stopped at work: %+v", result)
	}
}

// An agent taken for finished is stopped after a few quiet seconds.
func conformFinishing(t *testing.T, turn recording) {
	work, _, _ := strings.Cut(string(turn.with(`"tool-calls"`, `"stop"`).stdout), "All done.")
	d := NewDecoder(turn.format, "", nil)
	for line := range strings.Lines(work) {
		if feed(d, []byte(line)); d.Finished() {
			t.Fatalf("finished at %s", line)
		}
	}
}

func conformPieces(t *testing.T, turn recording) {
	want, _ := turn.decode()
	rapid.Check(t, func(t *rapid.T) {
		d := NewDecoder(turn.format, "", nil)
		for piece := range slices.Chunk(turn.stdout, rapid.IntRange(1, 700).Draw(t, "size")) {
			feed(d, piece)
		}
		if diff := cmp.Diff(want, d.Result(turn.exit)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func conformHuge(t *testing.T, turn recording) {
	want, _ := turn.decode()
	got, _ := turn.with("TOOL_42_OUTPUT", strings.Repeat(`say \"x\" \\`, 4*keptEnd/11)).decode()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
