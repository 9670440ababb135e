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

// An earliness is how far the program had started when it was done.
type earliness string

const (
	first  earliness = "before the schema library"
	second earliness = "before the last libraries"
	last   earliness = "by the command"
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
		served   earliness
	}{
		{listed, []string{"done"}, first},
		{listed, []string{"done", "<a> & \"b\"\n\u2028é\xff"}, first},
		{wildcard, []string{"build.done", `{"a": 1}`}, first},
		{typed, []string{"other", ""}, first},
		{typed, []string{"done", "--json", `{"a": 1}`}, second},
		{listed, []string{"--json", "done", `{"a": "<\u00e9>",
"b": []}`}, first},
		{typed, []string{"done", `{"a": 1}`}, last},
		{typed, []string{"done"}, last},
		{listed, []string{"done", "--json"}, last},
		{listed, []string{"done", "--json", "\"\xff\""}, last},
		{typed, []string{"done", "--json", "--stdin"}, second},
		{listed, []string{"done", "--stdin"}, first},
		{"", []string{"done"}, last},
		{listed, []string{"other"}, last},
		{listed, []string{"help"}, last},
		{listed, []string{"done", "--help"}, last},
		{listed, []string{"done", "two", "words"}, first},
		{listed, []string{"done", "-j", "[1,", "2]"}, first},
		{listed, []string{"done", "text", "--stdin"}, last},
		{listed, []string{"done", "--json", "{"}, last},
		{wildcard, []string{"two words"}, last},
		{"", []string{"human.guidance", "Go on"}, last},
		{typed, []string{"done", "text"}, last},
		{needy, []string{"done", "--stdin", "--json"}, last},
	} {
		got, served := emitUnder(t, c.contract, c.words...)
		want, _ := emitUnder(t, c.contract, append([]string{"--color=auto"}, c.words...)...)
		if got != want || served != c.served {
			t.Errorf("%q under %s: served %s, and it gave\n%s\nwhere the command gives\n%s", c.words, c.contract, served, got, want)
		}
	}
}

// emitUnder returns what an agent's emit prints and writes, and when it was served.
func emitUnder(t *testing.T, contract string, words ...string) (result string, served earliness) {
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
	switch {
	case strings.Contains(result, "goldmark"):
		served = last
	case strings.Contains(result, "jsonschema/v5"):
		served = second
	default:
		served = first
	}
	return regexp.MustCompile(`(?m)^init .*\n|"ts":"[^"]*"`).ReplaceAllString(result, ""), served
}
