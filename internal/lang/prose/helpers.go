package prose

import (
	"maps"
	"slices"
	"strings"
)

// condense knows the payloads of ralph's helpers by their fields, and leaves out what
// they say twice or only for programs. Any other value stays whole.
func condense(value any) any {
	f, _ := value.(fields)
	switch {
	case has(f, "text", "verify_runnable"):
		return task(f)
	case has(f, "history", "verdicts", "open_findings"):
		return f["history"]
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

func (f record) text(name string) string {
	text, _ := f[name].(string)
	return text
}

// A record reads fields that may be absent, or of another type.
type record fields

func records(value any) (all []record) {
	list, _ := value.([]any)
	for _, item := range list {
		if f, ok := item.(fields); ok {
			all = append(all, f)
		}
	}
	return all
}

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
		text += "\n\nIn the plan it stands under this, which is only background:\n\n> " + strings.ReplaceAll(context, "\n", "\n> ")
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
	kept["summary"], kept["problems"], kept["test_changes"] = summary, problems, changesOf(f)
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

func changesOf(f record) (changes []any) {
	for _, change := range records(f["test_changes"]) {
		kept := maps.Clone(fields(change))
		maps.DeleteFunc(kept, func(name string, value any) bool { return name == "digest" || value == "" })
		changes = append(changes, kept)
	}
	return changes
}
