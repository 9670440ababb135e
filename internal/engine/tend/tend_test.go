package tend

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/internal/engine/forge"
	stored "github.com/ralph/ralph/internal/store/queue"
)

func delivered(id string) stored.Entry {
	return stored.Entry{ID: id, From: "start", State: stored.Done, Proof: &stored.Proof{Head: "head"}, Pull: &stored.Pull{Number: 1, Head: "head"}}
}

func TestWeigh(t *testing.T) {
	red := func(start, base forge.Result) Sight {
		return Sight{Failures: []Failure{{Check: forge.Check{Status: forge.Status{Name: "lint"}}, AtStart: start, AtBase: base}}}
	}
	said := func(writer bool, verdict forge.Verdict, body string) Sight {
		return Sight{Comments: []Comment{{forge.Comment{ID: "c", Author: "owner", Body: body, Verdict: verdict}, writer}}}
	}
	for name, c := range map[string]struct {
		sight Sight
		paid  int
		want  string
	}{
		"all is quiet":                         {Sight{}, 0, "done"},
		"red, and the base is green":           {red(forge.Passed, forge.Passed), 0, "queued agent"},
		"red, in a check that the base lacks":  {red("", ""), 0, "queued agent"},
		"red, and so is the base":              {red(forge.Passed, forge.Failed), 0, "done remark"},
		"red, and the base is being checked":   {red(forge.Pending, forge.Pending), 0, "done remark"},
		"red, from a green start":              {red(forge.Passed, forge.Pending), 0, "queued agent"},
		"red, from a start since mended":       {red(forge.Failed, forge.Passed), 2, "queued merge base"},
		"a writer's comment":                   {said(true, "", "Why?"), 1, "queued agent"},
		"a stranger's comment":                 {said(false, "", "Why?"), 0, "done"},
		"an approval":                          {said(true, forge.Approved, "Good"), 0, "done"},
		"a verdict with no words":              {said(true, forge.ChangesRequested, ""), 0, "done"},
		"a comment after the last round":       {said(true, "", "Why?"), 2, "failed"},
		"a conflict":                           {Sight{Behind: "conflict", Conflicts: true}, 1, "queued merge base"},
		"a conflict after the last round":      {Sight{Behind: "conflict", Conflicts: true}, 2, "failed"},
		"a clean merge after the last round":   {Sight{Behind: "squashed"}, 2, "queued merge base"},
		"a person's push after the last round": {Sight{Theirs: "theirs"}, 2, "queued merge theirs"},
	} {
		e := delivered("a")
		for range c.paid {
			e.Pull.Rounds = append(e.Pull.Rounds, stored.Round{To: "head", Paid: true}, stored.Round{To: "head"})
		}
		c.sight.Pull.State, c.sight.Base = forge.Open, "base"
		Weigh(&stored.Queue{}, &e, c.sight, 2)
		got := string(e.State)
		switch round := e.Round(); {
		case len(e.Pull.Remarks) > 0:
			got += " remark"
		case round != nil && round.Request != "":
			got += " agent"
		case round != nil:
			got += " merge " + round.Merge
		}
		if got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAChildBuildsOnWhatItsParentWentInto(t *testing.T) {
	for into, want := range map[string]string{"main": "main", "ralph/a": "ralph/a"} {
		q := &stored.Queue{Entries: []stored.Entry{delivered("a"), delivered("b"), delivered("c")}}
		b, c := q.Entry("b"), q.Entry("c")
		b.After, b.Stacked, c.After, c.Stacked = "a", true, "b", true
		Weigh(q, b, Sight{Pull: forge.Pull{State: forge.Merged, Proposal: forge.Proposal{Base: into}}}, 1)
		if c.Onto() != want {
			t.Errorf("merged into %s, its child builds on %s", into, c.Onto())
		}
		Weigh(q, q.Entry("a"), Sight{Pull: forge.Pull{State: forge.Merged, Proposal: forge.Proposal{Base: "main"}}}, 1)
		if c.Onto() != "main" {
			t.Errorf("with both merged, the child builds on %s", c.Onto())
		}
	}
}

func TestARequestKeepsTheEndOfALongLog(t *testing.T) {
	log := strings.Repeat("ok\n", 20_000) + "FAIL: é\n##[error]exit 1\n" + strings.Repeat("cleaning up\n", 2_000)
	got := request(&stored.Pull{}, []Failure{{Log: log}}, nil)
	if !strings.HasSuffix(got, "    FAIL: é\n    ##[error]exit 1") || len(got) > 3*logBytes {
		t.Errorf("%d bytes, ending in %q", len(got), got[len(got)-100:])
	}
}

func TestASpecHoldsWhatAReaderSees(t *testing.T) {
	for body, want := range map[string]string{
		"Do it\r\nnow":                       "Do it\nnow",
		"<!-- a\n\nhidden -->\nDo it":        "\nDo it",
		"Do <!-- not --> it":                 "Do  it",
		"Do it\n\n<!-- never closed\nhidden": "Do it",
		"<p>Do<!-- hidden --></p>":           "<p>Do</p>",
		"Strip `<!-- x -->`":                 "Strip `<!-- x -->`",
		"```html\n<!-- x -->\n```":           "```html\n<!-- x -->\n```",
		"> <!-- a\n> hidden -->\n> Do <b>it": "> \n> Do <b>it",
	} {
		got, err := SpecOf(forge.Issue{Title: "Café\nmenu", Body: body, Open: true})
		if diff := cmp.Diff("# Café menu\n\n"+want+"\n", got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", body, err, diff)
		}
	}
	if _, err := SpecOf(forge.Issue{}); err == nil {
		t.Error("a closed issue was taken")
	}
}

func TestAMergeSaysWhatItLeftBehind(t *testing.T) {
	for head, want := range map[string]bool{"head": false, "later": true} {
		e := delivered("a")
		e.Proof.Head = head
		Weigh(&stored.Queue{}, &e, Sight{Pull: forge.Pull{State: forge.Merged, Head: "head"}}, 1)
		if strings.Contains(e.Reason, "without its latest work") != want {
			t.Errorf("at %s: %s", head, e.Reason)
		}
	}
}

func TestANoteFitsAComment(t *testing.T) {
	e := delivered("a")
	for range 100 {
		e.Pull.Rounds = append(e.Pull.Rounds, stored.Round{To: "head", Reply: strings.Repeat("word ", 400)})
	}
	if note := pullNote(e); len(note) > 65_000 || !strings.Contains(note, "Round 100:") {
		t.Errorf("a note of %d bytes", len(note))
	}
}
