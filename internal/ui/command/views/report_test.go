package views_test

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// markupProject puts markup wherever an agent's or a user's text can reach a report.
const markupProject = `
-- ralph.yml --
version: 1
cli: {backend: custom, command: agent}
hats:
  planner: {triggers: [task.start], publishes: [planned], instructions: Plan.}
  each:
    triggers: [planned]
    for_each: {items: "[event.payload]", start: go, ok: [built], done: all.built}
  builder: {triggers: [go], publishes: [built], instructions: Build.}
  owner:
    triggers: [all.built]
    ask: {question: "${{ run.prompt }}", choices: {LOOP_COMPLETE: {}}, auto: LOOP_COMPLETE}
-- PROMPT.md --
</title></svg></pre><img src=x id=planted><script>document.title='ran'</script>
-- ../bin/agent --
#!/bin/sh -e
[ $RALPH_HAT = builder ] || exec ralph emit planned "$(cat PROMPT.md)"
git commit -q --allow-empty -F PROMPT.md
ralph emit built "$(cat PROMPT.md)"
`

func TestABrowserShowsMarkupInAReportAsText(t *testing.T) {
	t.Parallel()
	browser := testkit.Need(t, "chromium")
	p := scenario.NewProject(t, markupProject, scenario.FirstCommit)
	p.Sh("ralph run --auto && ralph report -o report.html")
	dom := openInBrowser(p, browser, filepath.Join(p.Dir, "report.html"))
	p.Contains(dom, `&lt;img src=x id=planted&gt;&lt;script&gt;document.title='ran'&lt;/script&gt;`,
		": completed</title>", `aria-label="Timeline"`, `aria-label="Topology"`, `>planned → each</text>`, `<rect class="bar turn ok"`)
	if found := regexp.MustCompile(`<(img|script|link|iframe)\b[^>]*>|url\(|@import`).FindString(dom); found != "" {
		t.Errorf("the page holds %s", found)
	}
}

// openInBrowser returns the document that headless Chromium builds from a file.
func openInBrowser(p *scenario.Project, browser, file string) string {
	args := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --dump-dom`)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(p.Context(), scenario.Patience)
	defer cancel()
	page := url.URL{Scheme: "file", Path: file}
	cmd := exec.CommandContext(ctx, browser, slices.Concat(args, []string{"--user-data-dir=" + filepath.Join(p.Home, "browser"), page.String()})...)
	cmd.Env = p.Env
	dom, err := cmd.Output()
	p.Check(err)
	return string(dom)
}
