package testreport

import (
	"encoding/json"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
)

// goFolder matches -C, which must stay the first flag.
const goFolder = `(?: +-C[ =](?:'[^']*'|"[^"]*"|[^\s;&|)])+)?`

var (
	goCall  = lazy.Compile(`\bgo` + goFolder + ` +test\b` + goFolder)
	goPanic = lazy.Compile(`(?ms)^panic: .*^goroutine \d+`)
)

func (p project) goTest() string { return when(p.has("go.mod"), "go test ./...") }

// goWorkTest names each module, since ./... stops at a module's edge.
func (p project) goWorkTest() string {
	if !p.has("go.work") {
		return ""
	}
	var packages string
	work, _ := p.ask("go", "work", "edit", "-json", "go.work")
	for _, use := range gjson.Get(work, "Use.#.DiskPath").Array() {
		if filepath.IsLocal(use.Str) {
			packages += " " + proc.Word("./"+path.Join(use.Str, "..."))
		}
	}
	return when(packages != "", "go test"+packages)
}

// prepareGo also turns off the result cache, which misses changes to whatever
// a test reads from outside its module.
func prepareGo(t *testRun) error {
	const flags = "-json -count=1"
	// Tests inherit GOFLAGS, so it is only for a wrapper that hides the call.
	if t.insert(goCall, flags) {
		return nil
	}
	t.setenv("GOFLAGS", t.getenv("GOFLAGS")+" "+flags)
	// With -json, `go list` prints no list and `go vet` never fails.
	return t.intercept("go", `GOFLAGS=$(printf %s "$GOFLAGS" | sed 's/ `+flags+`//')
case "$1 $2 $3" in "test "* | -C*" test"*) export GOFLAGS="$GOFLAGS `+flags+`" ;; esac`)
}

// goEvent is a line of `go test -json`.
type goEvent struct{ Action, Package, Test, Output string }

type goReader struct {
	Results
	running map[[2]string]*strings.Builder
	failing map[string]bool
	shown   strings.Builder
}

func readGo(t *testRun) (Results, error) {
	r := goReader{running: map[[2]string]*strings.Builder{}, failing: map[string]bool{}}
	for line := range strings.Lines(t.output) {
		var event goEvent
		if json.Unmarshal([]byte(line), &event) != nil {
			event = goEvent{Action: "output", Output: line}
		}
		r.take(event)
	}
	for test, output := range r.running {
		r.Broken = append(r.Broken, test[0])
		r.shown.WriteString(output.String())
	}
	t.output = r.shown.String()
	return r.Results, nil
}

var goStatuses = map[string]TestStatus{"pass": Passed, "fail": Failed, "skip": Skipped}

// crashed takes back the assertion of a test that panicked, and of those around and in it.
func (r *goReader) crashed(e goEvent) {
	top, _, _ := strings.Cut(e.Test, "/")
	for i, t := range r.Tests {
		if t.Group == e.Package && t.Path[0] == top {
			r.Tests[i].Asserted = false
		}
	}
}

func (r *goReader) take(e goEvent) {
	key := [2]string{e.Package, e.Test}
	switch status, output := goStatuses[e.Action], r.running[key]; {
	case e.Action == "run":
		r.running[key] = new(strings.Builder)
	case e.Test == "" && status == Failed && !r.failing[e.Package]:
		r.Broken = append(r.Broken, e.Package)
	case output == nil:
		r.shown.WriteString(e.Output)
	case status != "":
		r.Tests = append(r.Tests, Test{Group: e.Package, Path: strings.Split(e.Test, "/"), Status: status, Asserted: status == Failed})
		delete(r.running, key)
		if status != Passed {
			r.shown.WriteString(output.String())
		}
		if status == Failed {
			r.failing[e.Package] = true
		}
		// A panic ends the package: the tests after it never start.
		if status == Failed && goPanic().MatchString(output.String()) {
			r.crashed(e)
			r.Broken = append(r.Broken, e.Package)
		}
	case !strings.HasPrefix(e.Output, "=== "):
		output.WriteString(e.Output)
	}
}
