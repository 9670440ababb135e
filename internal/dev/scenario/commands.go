package scenario

import (
	"errors"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// Patience is how long a test waits for what must happen, even on a loaded machine.
const Patience = 2 * time.Minute

// Poll reports whether a condition comes to hold within [Patience]. It asks less
// often as time passes, since asking takes the processor from what is awaited.
func Poll(holds func() bool) bool {
	for began := time.Now(); !holds(); time.Sleep(min(10*time.Millisecond+time.Since(began)/8, 500*time.Millisecond)) {
		if time.Since(began) > Patience {
			return false
		}
	}
	return true
}

// cmdEventually is `eventually PATTERN PROGRAM ARGS…`: exec until stdout matches.
func cmdEventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern, err := regexp.Compile("(?m)" + args[0])
	ts.Check(err)
	matches := func() bool {
		_ = ts.Exec(args[1], args[2:]...) // a failure may only mean that it is too early
		return pattern.MatchString(ts.ReadFile("stdout"))
	}
	if !Poll(matches) {
		ts.Fatalf("no match for %q", args[0])
	}
}

// cmdExits is `exits STATUS PROGRAM ARGS…`: exec with an exact exit status.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

// cmdGitInit is `gitinit`: a repository in the current folder, with all in it committed.
func cmdGitInit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-ec", `git init -q -b main; echo .tmp/ >>.git/info/exclude
		git add -A; git commit -q --allow-empty -m 'First commit'`))
}
