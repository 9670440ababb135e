package testreport

import (
	"strings"
	"testing"
)

func TestAnswers(t *testing.T) {
	for path, want := range map[string]bool{
		"TestParsesEmpty":         true,
		"TestParsesEmpty/case":    true,
		"TestParses/empty":        true,
		"parser/parses empty":     true,
		"test_parses_empty[a-1]":  true,
		"test_parses_empty_input": false,
		"TestReparsesEmpty":       false,
		"TestParses":              false,
	} {
		if got := (Test{Path: strings.Split(path, "/")}).Answers("tests/a.py::test_parses_empty"); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
