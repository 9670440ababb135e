package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/agent/stream"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/live"
)

const hostile = "\x1b[2J\x1b]0;title\a\x1b[5mblink\r\b\u009b31m \u202e日本語👍🏽\ttab\n\xff"

// A rig plays records through the real core, and looks at them as the UI does.
type rig struct {
	testing.TB
	follower
	run *history.Run
	now time.Time
}

func newRig(t testing.TB, hatsYAML string) *rig {
	r := &rig{TB: t, run: &history.Run{Run: workspace.Run{Dir: t.TempDir()}, Live: true}, now: time.Unix(1e9, 0)}
	text := "version: 1\nevent_loop: {starting_event: t0}\nhats:\n" + hatsYAML
	r.play(journal.Record{
		Input: journal.Input{Started: &eventloop.Started{Run: hats.RunInfo{Prompt: hostile}}},
		Setup: &journal.Setup{Sources: &hats.Sources{Files: []hats.File{{Role: hats.RoleProject, Name: "ralph.yml", Text: text}}}},
	})
	return r
}

func (r *rig) play(record journal.Record) {
	record.Seq, record.At = r.run.Seq+1, r.now
	step, err := r.run.Play(record)
	if err != nil {
		r.Fatal(err)
	}
	r.Story.Add(step)
}

func (r *rig) finish(job int, topic string, payload any) {
	events := []eventloop.Event{{Topic: topic, Payload: eventloop.PayloadOf(payload)}}
	r.play(journal.Record{Input: journal.Input{Finished: &eventloop.Finished{Job: job, Changed: true, Events: events}}})
}

func (r *rig) print(job int, text string) {
	path := r.run.OutputFile(job, stream.Plain)
	before, _ := os.ReadFile(path)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, append(before, text...), 0o600) != nil {
		r.Fatal("cannot write", path)
	}
}

func (r *rig) model(width, height int) *model {
	m := &model{width: width, height: height}
	m.Run.Run, r.Follower, r.last = r.run.Run, live.Follower{Story: r.Story}, nil
	m.Update(r.look(r.run, r.now))
	return m
}

// chain is a run of hats in a row, of which some have finished.
func chain(t testing.TB, length, finished int) *rig {
	var yaml strings.Builder
	for i := range length {
		fmt.Fprintf(&yaml, "  hat%d: {triggers: [t%[1]d], publishes: [t%d, LOOP_COMPLETE], max_activations: 3, instructions: Go.}\n", i, i+1)
	}
	r := newRig(t, yaml.String())
	for job := 1; job <= finished; job++ {
		r.finish(job, fmt.Sprint("t", job), hostile)
	}
	return r
}

// workers is a run with six turns going and a question open, all with hostile text.
func workers(t testing.TB) *rig {
	r := newRig(t, `
  planner: {triggers: [t0], publishes: [listed], instructions: Go.}
  each: {triggers: [listed], for_each: {items: event.payload, key: item, start: begin, ok: [built], done: all, concurrency: 7}}
  builder: {triggers: [begin], publishes: [built], instructions: Go.}
  last: {triggers: [all], publishes: [LOOP_COMPLETE], instructions: Go.}`)
	r.finish(1, "listed", []string{"a", "b", "c", "d", "e", "f", "\x1b[2J日本"})
	for job := 2; job <= 8; job++ {
		r.print(job, strings.Repeat(hostile, 30)+fmt.Sprintf("\nword of job %d\n", job))
	}
	r.finish(2, eventloop.TopicQuestion, strings.Repeat(hostile, 50))
	return r
}

func press(m *model, keys ...rune) string {
	for _, key := range keys {
		msg := tea.KeyPressMsg{Code: key}
		if key <= unicode.MaxRune && unicode.IsPrint(key) {
			msg.Text = string(key)
		}
		if _, cmd := m.Update(msg); cmd != nil && key == tea.KeyEnter {
			m.Update(cmd())
		}
	}
	return ansi.Strip(m.View().Content)
}

func expect(t *testing.T, screen string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(screen) {
			t.Errorf("no match for %q in\n%s", pattern, screen)
		}
	}
}

func TestEveryScreenFitsAndHoldsNoForeignEscape(t *testing.T) {
	ours := regexp.MustCompile(`\x1b\[(([127]|3[1-6]);?)*m|\n`)
	rigs := []*rig{chain(t, 3, 1), chain(t, 50, 30), workers(t)}
	keys := []rune{'1', '2', '3', '4', '5', 'j', 'k', 'g', 'G', 'm', '?', tea.KeyEnter, tea.KeyEscape}
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(leastWidth, 160).Draw(t, "width"), rapid.IntRange(leastHeight, 50).Draw(t, "height")
		m := rigs[rapid.IntRange(0, len(rigs)-1).Draw(t, "run")].model(width, height)
		press(m, rapid.SliceOfN(rapid.SampledFrom(keys), 0, 6).Draw(t, "keys")...)
		if rapid.Bool().Draw(t, "typing") {
			press(m, 's')
			m.Update(tea.PasteMsg{Content: strings.Repeat(hostile, 9)})
		}
		screen := m.View().Content
		if strings.ContainsFunc(ours.ReplaceAllString(screen, ""), unicode.IsControl) {
			t.Fatalf("a control character in %q", screen)
		}
		if rows := m.screen(); len(rows) != height {
			t.Fatalf("%d rows in\n%s", len(rows), screen)
		}
		for line := range strings.SplitSeq(ansi.Strip(screen), "\n") {
			framed := strings.HasPrefix(line, "│") || strings.HasPrefix(line, "╭")
			if cells := ansi.StringWidth(line); cells > width || framed && (cells < width || strings.HasSuffix(line, "…")) {
				t.Fatalf("%d cells in %q", cells, line)
			}
		}
	})
}

func TestTopologySuitsFewHatsAndMany(t *testing.T) {
	expect(t, press(chain(t, 3, 1).model(80, 24)), `✓ hat0 +1/3`, `● hat1 +1/3`, `○ hat2 +0/3`, `→ hat1`, `→ hat2`)
	many := chain(t, 50, 30).model(80, 24)
	expect(t, press(many), `(?s)⋮ \d+ more.*✓ hat29.*● hat30 +1/3.*○ hat31.*⋮ \d+ more`)
	expect(t, press(many, '5', 'G'), `○ hat49`, `50 of 50`)
}

func TestEveryWorkerCanBeReached(t *testing.T) {
	m := workers(t).model(120, 50)
	expect(t, press(m), `word of job 3`, `word of job 4`, `1 of 6`, `builder ×6`, `0/7 items`, `builder \[a\] asks`, `m shows it all`)
	expect(t, press(m, 'G'), `word of job 8`, `6 of 6`)
}

func TestEarlierTurnsOpenWithTheirOutput(t *testing.T) {
	r := chain(t, 3, 2)
	r.print(1, "said long ago, with no newline")
	expect(t, press(r.model(80, 24), '2', 'g', tea.KeyEnter), `#1 hat0`, `said long ago, with no newline`)
}

func TestNothingIsDrawnUnlessSomethingChanged(t *testing.T) {
	r := chain(t, 3, 1)
	for _, step := range []struct {
		about  string
		change func()
		drawn  bool
	}{
		{"the first look", func() {}, true},
		{"nothing", func() {}, false},
		{"two minutes", func() { r.now = r.now.Add(2 * time.Minute) }, true},
		{"some seconds more", func() { r.now = r.now.Add(20 * time.Second) }, false},
		{"output", func() { r.print(2, "hello\n") }, true},
		{"a record", func() { r.finish(2, "t2", "") }, true},
		{"a crash", func() { r.run.Live = false }, true},
		{"an hour after it", func() { r.now = r.now.Add(time.Hour) }, false},
	} {
		step.change()
		if drawn := r.look(r.run, r.now) != nil; drawn != step.drawn {
			t.Errorf("after %s: drawn is %v", step.about, drawn)
		}
	}
	expect(t, press(r.model(80, 24)), `CRASHED`, `Next: ralph run --continue`, `! hat2`)
}

func TestLongOutputKeepsItsEnd(t *testing.T) {
	r := chain(t, 1, 0)
	r.print(1, strings.Repeat(strings.Repeat("word ", 100)+"\n", 10_000)+"the end\n")
	m := r.model(80, 24)
	expect(t, press(m), `the end`)
	if kept := len(m.run.Output[1]); kept != 2000 {
		t.Errorf("%d lines are kept", kept)
	}
}

func TestPromptEdits(t *testing.T) {
	m := chain(t, 1, 0).model(80, 24)
	press(m, 's', 'q', 'é', 'x', tea.KeyBackspace, tea.KeyLeft, 'u', tea.KeyEnd, ' ', 'n', 'o')
	m.Update(tea.KeyPressMsg{Code: 'w', Mod: tea.ModCtrl})
	m.Update(tea.PasteMsg{Content: "one\rtwo"})
	if got := string(m.prompt.text); got != "qué one\ntwo" {
		t.Errorf("typed %q", got)
	}
}

func BenchmarkDraw(b *testing.B) {
	m := workers(b).model(160, 50)
	for b.Loop() {
		m.View()
	}
}
