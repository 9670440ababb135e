package eventloop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// TestTranscripts plays each file in testdata. Its *.yml parts are workflows,
// and every other part is a run of the first of them: a line that begins with
// ">" is an input, and the lines after it are the effects. UPDATE=1 rewrites them.
//
//	> emit JOB TOPIC[=PAYLOAD]…   a clean turn that changed something
//	> after DURATION              a tick
//	> load NAME.yml               a resume with that workflow
//	> KIND {FIELDS}               any input, by its stored field names
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, part := range archive.Files {
			if strings.HasSuffix(part.Name, ".yml") {
				continue
			}
			t.Run(filepath.Base(path)+"/"+part.Name, func(t *testing.T) {
				got := play(t, archive, string(part.Data))
				if os.Getenv("UPDATE") != "" {
					archive.Files[i].Data = []byte(got)
					testkit.Check(t, os.WriteFile(path, txtar.Format(archive), 0o644))
				} else if diff := gocmp.Diff(string(part.Data), got); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
			})
		}
	}
}

func workflowIn(t *testing.T, archive *txtar.Archive, name string) *hats.Workflow {
	for _, part := range archive.Files {
		if part.Name == name {
			w, err := hats.Parse(name, string(part.Data))
			testkit.Check(t, err)
			return w
		}
	}
	t.Fatalf("no part %s", name)
	return nil
}

func play(t *testing.T, archive *txtar.Archive, script string) string {
	loop, now := New(workflowIn(t, archive, archive.Files[0].Name)), epoch
	var out strings.Builder
	for line := range strings.Lines(script) {
		command, isInput := strings.CutPrefix(strings.TrimSpace(line), "> ")
		if !isInput {
			continue
		}
		out.WriteString(line)
		kind, rest, _ := strings.Cut(command, " ")
		if kind == "after" {
			d, err := time.ParseDuration(rest)
			testkit.Check(t, err)
			now = now.Add(d)
		}
		effects, err := loop.Step(now, parseInput(t, archive, kind, rest))
		if err != nil {
			fmt.Fprintf(&out, "  error: %v\n", err)
		}
		for _, effect := range effects {
			fmt.Fprintf(&out, "  %s\n", strings.ReplaceAll(strings.TrimSpace(describe(effect)), "\n", "\n    "))
		}
	}
	return out.String()
}

func parseInput(t *testing.T, archive *txtar.Archive, kind, rest string) Input {
	switch kind {
	case "after":
		return Tick{}
	case "load":
		return Resumed{Workflow: workflowIn(t, archive, rest), Reroute: true}
	case "emit":
		return parseEmit(t, strings.Fields(rest))
	}
	return map[string]func(*testing.T, string) Input{
		"start": parseAs[Started], "resume": parseAs[Resumed], "finished": parseAs[Finished], "guidance": parseAs[Guidance],
		"answer": parseAs[Answer], "inject": parseAs[Injected], "stop": parseAs[Stop], "pause": parseAs[Pause], "retry": parseAs[RetryNow],
		"amend": parseAs[Amended], "withdraw": parseAs[Withdrawn],
	}[kind](t, rest)
}

func parseEmit(t *testing.T, words []string) Input {
	job, err := strconv.Atoi(words[0])
	testkit.Check(t, err)
	f := Finished{Job: job, Changed: true}
	for _, word := range words[1:] {
		topic, text, _ := strings.Cut(word, "=")
		var payload any
		testkit.Check(t, yaml.Unmarshal([]byte(text), &payload))
		f.Events = append(f.Events, Event{Topic: topic, Payload: PayloadOf(payload)})
	}
	return f
}

func parseAs[T Input](t *testing.T, fields string) Input {
	var data any
	var in T
	testkit.Check(t, yaml.Unmarshal([]byte(cmp.Or(fields, "{}")), &data))
	decoder := json.NewDecoder(strings.NewReader(string(PayloadOf(data))))
	decoder.DisallowUnknownFields()
	testkit.Check(t, decoder.Decode(&in))
	return in
}

// field returns " label value", or nothing for an empty value.
func textIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func field(label, value string) string {
	if value == "" {
		return ""
	}
	return " " + strings.TrimSpace(label+" "+value)
}

func describe(effect Effect) string {
	if work, ok := effect.(Work); ok {
		job := work.Info()
		return fmt.Sprintf("job %d: %s%s %s", job.ID, job.Hat, field("in", job.Scope), describeWork(work))
	}
	switch e := effect.(type) {
	case Published:
		return "event " + e.Topic + field("", e.Payload.Text()) + field("in", e.Scope) + field("->", e.Triggered) +
			textIf(e.Default, " (default)")
	case Refused:
		return "refused: " + e.Reason
	case Asked:
		return fmt.Sprintf("question %d: %s", e.ID, e.Text)
	case Answered:
		return "answered" + textIf(e.Auto, " automatically") + field("with", e.Answer.Choice)
	case Wait:
		return "wait until +" + e.Until.Sub(epoch).String() + field("for", e.Backend)
	case Announced:
		return "say: " + e.Text
	case ItemsListed:
		return "items: " + strings.Join(e.Keys, " ")
	case ItemStarted:
		return "open " + e.Scope
	case ItemEnded:
		return "item " + e.Key + " " + cmp.Or(e.Reason, "ok")
	case End:
		return fmt.Sprintf("end %d %s: %s", e.Reason.ExitCode(), e.Reason, e.Detail) + field("\ncure: a grant to", e.Spent)
	}
	return fmt.Sprintf("%T", effect)
}

func describeWork(work Work) string {
	switch w := work.(type) {
	case StartTurn:
		return fmt.Sprintf("#%d takes %s", w.Iteration, strings.Join(topicsOf(w.Events), " ")) +
			field("on", strings.TrimPrefix(w.Backend.Name, "auto")) + field("notes", strings.Join(topicsOf(w.Notes), " ")) +
			field("guidance", strings.Join(w.Guidance, "; ")) + field("\nagain:", w.Again)
	case RunCommand:
		return "runs " + w.Shell + strings.Join(w.Argv, " ")
	case RunGates:
		return "runs gate " + w.Gates[0].Name
	case OpenWorktree:
		return "opens a worktree"
	}
	return "merges"
}
