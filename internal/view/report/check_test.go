package report

import (
	"testing"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/workflows"
)

func TestBookkeepingIsNoCheck(t *testing.T) {
	for _, c := range []struct {
		shell       string
		argv        []string
		wrote, want bool
	}{
		{shell: "go vet ./...", want: true},
		{shell: "cd api && CI=1 npm run e2e 2>&1 | tee log", want: true},
		{shell: `[ -s "$FILE" ]`, want: true},
		{shell: `test -z "$(gofmt -l .)"`, want: true},
		{shell: "all() { make; }; all", want: true},
		{shell: "pytest", wrote: true, want: true},
		{shell: "make check && git commit -am done", wrote: true, want: true},
		{argv: []string{"cargo", "build"}, want: true},
		{argv: []string{"bash", "-ec", "echo start; make"}, want: true},

		{shell: "true"},
		{shell: "test -s notes/plan.md"},
		{shell: `say() { echo "$1"; }; unset CI; say hello`},
		{shell: "n=$((n + 1)); echo $n"},
		{shell: `[ -z "$OBJECTION" ] && exit; exit 1`},
		{shell: `test "${MODE}" != quick`},
		{shell: `for f in *.md; do [ -e "$f" ] || continue; mv "$f" old; done`},
		{shell: `git add -A && git commit -m "fix; test it"`, wrote: true},
		{shell: "echo done >>PROGRESS.md # then test; go on"},
		{shell: "cat >notes <<END\nall is well\nEND"},
		{shell: "if [ -f a ]; then\n  rm ${NAME}.txt\nfi"},
		{shell: `"$RALPH_BIN" tools plan mark "$RALPH_ITEM"`},
		{shell: "./mark-done.sh", wrote: true},
		{shell: "git diff --quiet || { /bin/echo dirty >&2; exit 1; }"},
		{argv: []string{"ralph", "tools", "write", "tests.md"}, wrote: true},
		{argv: []string{"sh", "-c", "touch test.done"}, wrote: true},
	} {
		if got := isCheck(eventloop.RunCommand{Shell: c.shell, Argv: c.argv}, c.wrote); got != c.want {
			t.Errorf("%q %q, wrote %v: got %v", c.shell, c.argv, c.wrote, got)
		}
	}
}

// The stock workflows print their evidence, so a guess could only call their bookkeeping proof.
func TestNoStockCommandIsGuessedToBeACheck(t *testing.T) {
	for _, name := range workflows.Names() {
		text, err := workflows.Read(name)
		if err != nil {
			t.Fatal(err)
		}
		sources := hats.Sources{Files: []hats.File{{Role: hats.RoleHats, Name: name + ".yml", Text: text}}}
		w, err := hats.Load(sources, hats.Options{Backends: hats.BuiltinBackends(), AllowUnsetParams: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, h := range w.Hats {
			if h.Run != nil && isCheck(eventloop.RunCommand{Shell: h.Run.Shell}, false) {
				t.Errorf("%s: %s counts as a check:\n%s", name, h.ID, h.Run.Shell)
			}
		}
	}
}
