package prose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/lang/prose"
)

func TestOf(t *testing.T) {
	const evidence = `"evidence": [{"kind": "proof", "exit": 0, "holds": true, "tree": "abc"}]`
	row := func(name, now string) string {
		return fmt.Sprintf(`{"name": %[1]q, "old": "%[1]s\n[rows]\n1", "new": "%[1]s\n[rows]\n%[2]s", "kind": "", "why": "", "status": ""}`, name, now)
	}
	for name, c := range map[string]struct{ payload, want string }{
		"nothing":       {`null`, ""},
		"an empty list": {`[]`, ""},
		"a user's fields are all kept": {
			`{"passes": false, "note": "", "log": "a \"b\"\n\tc\n", "tags": ["x", null], "summary": "It ran.", "evidence": "none", "n": 0}`,
			"It ran.\nevidence: none\nn: 0\nnote: none\npasses: false\nlog:\n  a \"b\"\n  \tc\ntags:\n  - x\n  - none",
		},
		"a user's evidence is no check's": {`{"summary": "s", "evidence": [{"kind": "log"}], "base": "b"}`, "s\nbase: b\nevidence:\n  - kind: log"},
		"a user's item is no task":        {`{"text": "Hello", "language": "fr"}`, "language: fr\ntext: Hello"},
		"a task":                          {`{"id": "T1", "title": "Add", "text": "T1: Add\nsums", "verify_runnable": false}`, "T1: Add\nsums"},
		"a task whose text has no title":  {`{"id": "T1", "title": "Add", "text": "sums", "verify_runnable": false}`, "T1 Add\n\nsums"},
		"a review":                        {`{"summary": "F1 is open", "history": "- F1", "verdicts": {}, "open_findings": []}`, "- F1"},
		"a review has no empty section": {
			`{"history": "## Open\n\nNone.\n\n## Closed\n\n- F1\n\n## Notes\n\nNone.\n", "verdicts": {}, "open_findings": []}`, "## Closed\n\n- F1",
		},
		"a refusal is said once": {
			`{"summary": "green does not hold: A fails", "problems": ["A fails", "B fails"], "fault": "unproved", "output": "x\ny", ` + evidence + `}`,
			"green does not hold\nproblems:\n  - A fails\n  - B fails\noutput:\n  x\n  y",
		},
		"a failed attempt is its cause": {
			`{"topic": "t", "summary": "no: A fails", "detail": {"summary": "no: A fails", "holds": false, "reason": "A fails",
				"problems": [{"message": "A fails", "file": "a.go", "cure": "mend it"}], ` + evidence + `}}`,
			"no\nproblems:\n  - A fails (a.go): mend it",
		},
		// The proof of a whole run does not see that one task rewrote another's test.
		"a proof does not claim that no test changed": {`{"summary": "proved", "test_changes": [], "reason": "", ` + evidence + `}`, "proved"},
		"a changed test is a diff": {
			`{"name": "T", "file": "", "kind": "edited", "old": "a\nb", "new": "a\nc", "why": "w", "status": "declared", "digest": "d"}`,
			"name: T\nkind: edited\nstatus: declared\nwhy: w\ndiff:\n   a\n  -b\n  +c",
		},
		"a change to a shared table is shown once": {
			`{"summary": "s", "test_changes": [` + row("A", "2") + `,` + row("B", "2") + `,` + row("C", "3") + `], ` + evidence + `}`,
			"s\ntest_changes:\n  - name: A\n    diff:\n       A\n       [rows]\n      -1\n      +2" +
				"\n  - name: B\n    diff: none, its text is as it was\n    rests_on: the change shown under A" +
				"\n  - name: C\n    diff:\n       C\n       [rows]\n      -1\n      +3",
		},
		"a long list of tests is cut short": {
			`{"summary": "s", "vanished": [` + strings.Repeat(`"t", `, 249) + `"t"], ` + evidence + `}`,
			"s\nvanished:\n" + strings.Repeat("  - t\n", 20) + "  - and 230 more",
		},
		"a proof says what it did not show": {
			`{"summary": "unproved", "holds": true, "reason": "no test reaches a.go",
				"survivors": [{"file": "a.go", "line": 3, "original": "a < b", "mutant": "a <= b"}], ` + evidence + `}`,
			"unproved\nreason: no test reaches a.go\nsurvivors:\n  - original: a < b\n    file: a.go\n    line: 3\n    mutant: a <= b",
		},
	} {
		if got := prose.Of(eventloop.Payload(c.payload).Value()); got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, c.want)
		}
	}
}
