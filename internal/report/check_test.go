package report

import (
	"testing"

	"github.com/ralph/ralph/eventloop"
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
		{shell: "pytest", wrote: true, want: true},
		{shell: "make check && git commit -am done", wrote: true, want: true},
		{argv: []string{"cargo", "build"}, want: true},
		{argv: []string{"bash", "-ec", "echo start; make"}, want: true},

		{shell: "true"},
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
