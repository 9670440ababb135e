package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestAnEarlyEmitIsTheSame(t *testing.T) {
	const (
		listed   = `{"hat":"a","topics":["done","help","build.*"],"barred":["human.guidance"]}`
		wildcard = `{"hat":"a","topics":["*"],"barred":["human.guidance"]}`
		typed    = `{"hat":"a","any":true,"schemas":{"done":{"type":"object"}}}`
		needy    = `{"hat":"a","any":true,"schemas":{"done":{"required":["b"]}}}`
	)
	for _, c := range []struct {
		contract string
		words    []string
		early    bool
	}{
		{listed, []string{"done"}, true},
		{listed, []string{"done", "<a> & \"b\"\n\u2028é\xff"}, true},
		{wildcard, []string{"build.done", `{"a": 1}`}, true},
		{typed, []string{"other", ""}, true},
		{typed, []string{"done", "--json", `{"a": 1}`}, true},
		{typed, []string{"done", `{"a": 1}`}, true},
		{typed, []string{"done", "--json", "--stdin"}, true},
		{listed, []string{"done", "--stdin"}, true},
		{"", []string{"done"}, true},
		{listed, []string{"other"}, false},
		{listed, []string{"help"}, false},
		{listed, []string{"done", "--help"}, false},
		{listed, []string{"done", "two", "words"}, false},
		{listed, []string{"done", "--json", "{"}, false},
		{wildcard, []string{"two words"}, false},
		{"", []string{"human.guidance", "Go on"}, false},
		{typed, []string{"done", "text"}, false},
		{needy, []string{"done", "--stdin", "--json"}, false},
	} {
		got, early := emitUnder(t, c.contract, c.words...)
		want, _ := emitUnder(t, c.contract, append([]string{"--color=auto"}, c.words...)...)
		if got != want || early != c.early {
			t.Errorf("%q under %s: early is %v, and it gave\n%s\nwhere the command gives\n%s", c.words, c.contract, early, got, want)
		}
	}
}

// emitUnder returns what an agent's emit prints and writes, and whether it was spared the last libraries.
func emitUnder(t *testing.T, contract string, words ...string) (result string, early bool) {
	dir := t.TempDir()
	contractFile, outbox := filepath.Join(dir, "contract"), filepath.Join(dir, "outbox")
	for path, text := range map[string]string{contractFile: contract, outbox: ""} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("ralph", append([]string{"emit"}, words...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GODEBUG=inittrace=1", "RALPH_CONTRACT="+contractFile, "RALPH_EVENTS_FILE="+outbox)
	cmd.Stdin = strings.NewReader("\ufeff{\"a\": \"it's\"}\r\n")
	printed, _ := cmd.CombinedOutput()
	result = cmd.ProcessState.String() + "\n" + string(printed) + string(testkit.Must(os.ReadFile(outbox)))
	return regexp.MustCompile(`(?m)^init .*\n|"ts":"[^"]*"`).ReplaceAllString(result, ""), !strings.Contains(result, "goldmark")
}
