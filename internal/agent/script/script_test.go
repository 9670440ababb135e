package script

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/internal/agent/stream"
)

func load(t *testing.T, text string) (*Script, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("s.yml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load("s.yml")
}

func play(t *testing.T, text string, cue Cue) stream.TurnResult {
	t.Helper()
	s, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	d := stream.NewDecoder(stream.Claude, "", nil)
	err = s.Play(cue, d)
	result := d.Result(stream.Exit{})
	if err != nil && !errors.Is(err, ErrTurnFailed) || (err == nil) != (result.Failure == nil) {
		t.Fatalf("Play gave %v, and its output %+v", err, result.Failure)
	}
	return result
}

func TestTheCueChoosesTheTurn(t *testing.T) {
	const text = "\ufeff" + `
builder:
  - say: first
  - say: later, turn $RALPH_HAT_TURN
  - item: api
    turns: [{say: api 1}, {say: api 2}]
  - prompt: tests fail
    say: mending ${RALPH_ITEM}
"*":
  say: I am $RALPH_HAT in $RALPH_ITERATION
`
	for cue, want := range map[Cue]string{
		{Hat: "builder", Turn: 1}:              "first",
		{Hat: "builder"}:                       "first",
		{Hat: "builder", Turn: 9}:              "later, turn 9",
		{Hat: "builder", Turn: 3, Item: "api"}: "api 2",
		{Hat: "builder", Turn: 1, Item: "ui", Prompt: "the tests fail"}: "mending ui",
		{Hat: "critic", Iteration: 4}:                                   "I am critic in 4",
	} {
		if got := play(t, text, cue).Final; got != want {
			t.Errorf("%+v said %q, want %q", cue, got, want)
		}
	}
}

func TestStepsRunInTheOrderWritten(t *testing.T) {
	fake := filepath.Join(t.TempDir(), "ralph")
	if err := os.WriteFile(fake, []byte("#!/bin/sh\nprintf '[%s]' \"$@\" >>log; echo >>log\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("RALPH_BIN", fake)
	result := play(t, `
h:
  - write: {deep/a.txt: "hello\n"}
    run: [cat deep/a.txt >>log, echo again >>log]
    try: exit 3
    sleep: 1ms
    cost: 0.25
    emit:
      - bare
      - words --all of them
      - data: {item: $RALPH_ITEM, n: [1]}
`, Cue{Hat: "h", Item: `a"b`})
	log, _ := os.ReadFile("log")
	if diff := cmp.Diff(`hello
again
[emit][bare]
[emit][--][words][--all of them]
[emit][data][--json][{"item":"a\"b","n":[1]}]
`, string(log)); diff != "" || result.Failure != nil || result.Usage.CostUSD != 0.25 {
		t.Errorf("%+v\n%s", result, diff)
	}
}

func TestFailures(t *testing.T) {
	for steps, want := range map[string]stream.Class{
		"fail: boom":                            stream.Crash,
		"fail: usage limit, try again in 2s":    stream.UsageLimit,
		"fail: 529 overloaded":                  stream.Overload,
		"run: echo usage limit reached; exit 1": stream.Crash,
	} {
		result := play(t, "h:\n  - "+steps+"\n    write: {late: x}", Cue{Hat: "h"})
		if _, err := os.Stat("late"); result.Failure == nil || result.Failure.Class != want || err == nil {
			t.Errorf("%s: failure %+v, want %s and no further step", steps, result.Failure, want)
		}
	}
}

func TestBadYAMLIsExplained(t *testing.T) {
	if _, err := load(t, "h:\n\t- emit: a\n"); err == nil || !strings.Contains(err.Error(), "s.yml:2: not valid YAML: found character that cannot start any token; indent with spaces") {
		t.Errorf("got %v", err)
	}
}

func TestEveryMistakeIsReported(t *testing.T) {
	_, err := load(t, "h:\n  - emitt: a\n  - sleep: soon\n  - write: a.txt\n  - done\n  - say: {a: b}\n")
	want := `s.yml:2:5: unknown step "emitt": did you mean "emit"?
s.yml:3:12: ` + "`sleep`" + ` takes seconds
s.yml:4:12: ` + "`write`" + ` maps paths
s.yml:5:5: a turn is a mapping
s.yml:6:10: expected text`
	for _, line := range strings.Split(want, "\n") {
		if err == nil || !strings.Contains(err.Error(), line) {
			t.Errorf("no %q in %v", line, err)
		}
	}
}
