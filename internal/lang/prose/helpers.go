package prose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/diff"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
)

// condense knows the payloads of ralph's helpers by their fields, and leaves out what
// they say twice or only for programs. Any other value stays whole.
func condense(value any) any {
	f, _ := value.(fields)
	switch {
	case has(f, "text", "verify_runnable"):
		return task(f)
	case has(f, "name", "kind", "old", "new", "why", "status"):
		return testChange(f)
	case has(f, "history", "verdicts", "open_findings"):
		return withoutEmptySections(record(f).text("history"))
	case has(f, "topic", "summary", "detail") && len(f) == 3 && strings.Contains(Of(f["detail"]), headline(f)):
		return condense(f["detail"])
	case has(f, "summary", "evidence") && isEvidence(f["evidence"]):
		return check(f)
	case has(f, "summary", "files", "file") && len(f) == 3 && strings.HasSuffix(Of(f["summary"]), Of(f["file"])):
		// A diff, whose summary says where it is.
		return fields{"summary": f["summary"], "files": f["files"]}
	}
	return value
}

func has(f fields, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { _, found := f[name]; return !found })
}

// A record reads fields that may be absent, or of another type.
type record fields

func (f record) text(name string) string {
	text, _ := f[name].(string)
	return text
}

func records(value any) (all []record) {
	list, _ := value.([]any)
	for _, item := range list {
		if f, ok := item.(fields); ok {
			all = append(all, f)
		}
	}
	return all
}

var emptySection = lazy.Compile(`(?m)^## .*\n\nNone\.$\n*`)

func withoutEmptySections(page string) string { return emptySection().ReplaceAllString(page, "") }

// headline is a summary up to its first colon.
func headline(f record) string {
	start, _, _ := strings.Cut(f.text("summary"), ": ")
	return start
}

// task heads a plan's task with its title, unless its text has that. After it
// come the plan's checks, and what stands above it there.
func task(f record) string {
	text := f.text("text")
	if !strings.Contains(text, f.text("title")) {
		text = strings.TrimSpace(f.text("id")+" "+f.text("title")) + "\n\n" + text
	}
	if f["verify_shared"] == true {
		text += "\n\nIts Verify command is the plan's: " + f.text("verify")
	} else if checks := Of(f["checks"]); checks != "" {
		text += "\n\nThe plan's checks must pass too:\n" + checks
	}
	if context := f.text("context"); context != "" {
		text += "\n\nIn the plan it stands under this, which is only background:\n\n> " + phrase.Hang(context, "> ")
	}
	return text
}

func isEvidence(value any) bool {
	all := records(value)
	return len(all) > 0 && has(all[0], "kind", "holds", "exit")
}

// forPrograms holds the fields of a check that its summary puts in words, or that an agent cannot use.
var forPrograms = strings.Fields("evidence holds level fault base head approver awaiting_approval untestable spec requirements")

// check drops empty lists too: a proof lists only what it looked for, so "none" would claim too much.
func check(f record) fields {
	kept := maps.Clone(fields(f))
	problems, summary := problemsOf(f), f.text("summary")
	if len(problems) > 0 {
		summary = strings.TrimSuffix(summary, ": "+firstProblem(f))
	}
	kept["summary"], kept["problems"] = summary, problems
	for _, name := range strings.Fields("new_tests skipped vanished flaky failing_before uncommitted") {
		if list, ok := f[name].([]any); ok {
			kept[name] = few(list)
		}
	}
	kept["test_changes"] = withoutRepeats(records(f["test_changes"]))
	if f["holds"] == false || strings.Contains(summary, f.text("reason")) {
		delete(kept, "reason")
	}
	maps.DeleteFunc(kept, func(name string, value any) bool { return slices.Contains(forPrograms, name) || Of(value) == "" })
	return kept
}

// problemsOf gives each problem a line. While a change awaits approval, test_changes says all.
func problemsOf(f record) (lines []any) {
	if f["awaiting_approval"] == true {
		return nil
	}
	if len(records(f["problems"])) == 0 {
		lines, _ = f["problems"].([]any)
	}
	for _, p := range records(f["problems"]) {
		line := p.text("message")
		if !strings.Contains(line, p.text("file")) {
			line += " (" + p.text("file") + ")"
		}
		lines = append(lines, strings.TrimSuffix(line+": "+p.text("cure"), ": "))
	}
	return lines
}

func firstProblem(f record) string {
	if all := records(f["problems"]); len(all) > 0 {
		return all[0].text("message")
	}
	return Of(problemsOf(f)[0])
}

// testChange shows the two texts as one, so that a small edit in a long test stands out.
func testChange(f record) fields {
	kept := maps.Clone(fields(f))
	kept["diff"] = cmp.Or(diff.Of(f.text("old"), f.text("new")), "none, its text is as it was")
	maps.DeleteFunc(kept, func(name string, value any) bool {
		return name == "digest" || name == "old" || name == "new" || value == ""
	})
	return kept
}

// withoutRepeats shows once a change that several tests rest on, such as one to their table.
func withoutRepeats(changes []record) (all []any) {
	shownUnder := map[[2]string]string{}
	for _, change := range changes {
		old, oldRest := cutContext(change.text("old"))
		now, newRest := cutContext(change.text("new"))
		kept, rest := maps.Clone(fields(change)), [2]string{oldRest, newRest}
		if first, shown := shownUnder[rest]; shown {
			kept["old"], kept["new"], kept["rests_on"] = old, now, "the change shown under "+first
		} else if oldRest != newRest {
			shownUnder[rest] = change.text("name")
		}
		all = append(all, kept)
	}
	return all
}

// contextTitle heads what a proof shows after a test's own text.
var contextTitle = lazy.Compile(`\n\[.+\]\n`)

func cutContext(text string) (own, rest string) {
	if at := contextTitle().FindStringIndex(text); at != nil {
		return text[:at[0]], text[at[0]:]
	}
	return text, ""
}

// few cuts short a list of names: one test with parameters can have hundreds.
func few(list []any) []any {
	const most = 20
	if len(list) <= most {
		return list
	}
	return append(list[:most:most], fmt.Sprintf("and %d more", len(list)-most))
}
