package main

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/manual"
	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// A stage is what a page's reader has before typing its lines, beside testdata/reader.txt.
type stage struct {
	setup string
	forge bool
	// cues go by how a line begins.
	cues map[string]cue
}

// A cue says what the reader does before a line, and what the line must then give.
type cue struct {
	before, prints string
	exits          int
}

// oneTurn shows that a line starts its workflow. Other tests take each to its end.
var oneTurn = stage{
	setup: "echo 'event_loop: {max_iterations: 1}' >>ralph.yml; git commit -qam Limit",
	cues:  map[string]cue{"ralph run": {exits: 2, prints: "max_iterations"}},
}

var stages = map[string]stage{
	"README.md": {forge: true, setup: "git rm -q ralph.yml; git commit -qm Unset", cues: map[string]cue{
		"ralph queue add":  {before: "git show HEAD^:ralph.yml >>.ralph/ralph.yml"},
		"ralph queue list": {prints: "/pull/4"},
	}},
	"docs/running.md": {setup: "git rm -q ralph.yml; git commit -qm Unset", cues: map[string]cue{
		"ralph preflight":      {before: "git show HEAD^:ralph.yml >>.ralph/ralph.yml; git add .ralph; git commit -qm Init"},
		"ralph report":         {prints: "**verified** (proved)"},
		"ralph run --continue": {before: "ralph run -p More --max-iterations 1 || test $? = 2"},
	}},
	"docs/queue.md": {cues: map[string]cue{"ralph queue show": {prints: "ralph/login"}}},
	"docs/pull-requests.md": {forge: true, cues: map[string]cue{
		"ralph queue add --issue": {prints: "issue-1"},
		"ralph queue add --label": {prints: "issue-2"},
	}},
	"docs/prove.md": {
		setup: "git tag v1.2; git switch -qc work; build; git add .; git commit -qm Work",
		cues:  map[string]cue{"ralph prove": {prints: "new behaviour is shown"}},
	},
	"docs/watching.md": {setup: "ralph run -H builtin:tasks -p Login --param name=signup || test $? = 4", cues: map[string]cue{
		"ralph status": {prints: "document.approved"},
		"ralph run":    {exits: 4, prints: "requirements.md"},
	}},
	"docs/reviewing.md": {setup: "ralph run -P requirements.md", cues: map[string]cue{"ralph loops diff": {prints: "+echo main"}}},
	"docs/moving.md": {
		setup: "git clone -q . ../other-clone; ralph run -H builtin:greenfield -P requirements.md --step || test $? = 2",
		cues:  map[string]cue{"cd": {prints: "Completed"}},
	},
	"docs/tools.md": {setup: `ralph tools test baseline --command 'sh tests/run.sh "$RALPH_JUNIT"'`, cues: map[string]cue{
		"ralph tools test red":   {before: "build; mv main.sh .."},
		"ralph tools test green": {before: "mv ../main.sh ."},
	}},
	"docs/workflows/README.md":     {},
	"docs/workflows/greenfield.md": {},
	"docs/workflows/pipeline.md":   oneTurn,
	"docs/workflows/diagnose.md":   oneTurn,
	"docs/workflows/tasks.md":      oneTurn,
}

// runElsewhere names the test or script that runs a line, which must stand in it word for word.
var runElsewhere = map[string]string{
	`ralph-worker --temporal "$SERVER" --allow-remote "$STATE" --jobs 2`:         "e2e/fleet/queue_test.go",
	`ralph queue run --temporal "$SERVER" --state-remote "$STATE" --max-cost 40`: "e2e/fleet/queue_test.go",

	"make install":     "scripts/try-install",
	"make test":        ".ci/run",
	"ralph demo":       "internal/ui/command/setup/testdata/demo.txtar",
	"ralph demo queue": "internal/ui/command/setup/testdata/demo_queue.txtar",
}

// TestGuides types every line of the manual's shell blocks, page by page and in order.
func TestGuides(t *testing.T) {
	t.Parallel()
	for _, page := range testkit.Must(manual.Pages(os.DirFS("../.."))) {
		var lines []string
		for _, line := range page.Typed() {
			if file, ok := runElsewhere[line]; !ok {
				lines = append(lines, line)
			} else if !strings.Contains(testkit.Read(t, "../../"+file), line) {
				t.Errorf("%s has `%s`, which %s no longer runs", page.Name, line, file)
			}
		}
		if s, ok := stages[page.Name]; ok {
			t.Run(page.Name, func(t *testing.T) { s.play(t, lines) })
		} else if len(lines) > 0 {
			t.Errorf("no test runs these lines of %s:\n\t%s\nIn guides_test.go, add the page to stages, or name each line's own test in runElsewhere.",
				page.Name, strings.Join(lines, "\n\t"))
		}
	}
}

func (s stage) play(t *testing.T, lines []string) {
	t.Parallel()
	p := scenario.NewProject(t, testkit.Read(t, "testdata/reader.txt"), scenario.FirstCommit)
	p.Env = append(p.Env, "TZ="+zoneFarFromSix())
	p.Sh(s.setup)
	if s.forge {
		addForge(p)
	}
	unused := maps.Clone(s.cues)
	for _, line := range lines {
		var c cue
		for start, candidate := range s.cues {
			if strings.HasPrefix(line, start) {
				c = candidate
				delete(unused, start)
			}
		}
		p.Sh(c.before)
		p.Contains(p.Exits(c.exits, line), c.prints)
	}
	for start := range unused {
		t.Errorf("no line begins with %q: delete its cue", start)
	}
}

// zoneFarFromSix keeps `--until 06:00` from passing during a test.
func zoneFarFromSix() string {
	if time.Now().UTC().Hour() == 5 {
		return "Asia/Tokyo"
	}
	return "UTC"
}

// addForge pushes the project to a fake GitHub, which has an issue and a labelled one.
func addForge(p *scenario.Project) {
	site := forgetest.GitHub(p.T)
	p.Env = append(p.Env, site.TokenVar+"="+site.Token)
	p.Sh(fmt.Sprintf("mkdir ~/.ralph; echo 'forge: {kind: github, url: %q, repo: %s}' >~/.ralph/config.yml", site.URL, site.Repo))
	p.Sh("git remote add origin " + site.Remote() + "; git push -q " + site.RemoteOf(forgetest.Owner) + " main")
	site.OpenIssue(forgetest.Owner, "Sell cake", "Add cake.")
	site.Label(site.OpenIssue(forgetest.Owner, "Sell tea", "Add tea."), "ralph")
}
