package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// proofs times a change of one function, on a base whose results are known.
func proofs(l *lab) ([]figure, error) {
	if err := l.goProject(); err != nil {
		return nil, err
	}
	suite := func() (sample, error) { return l.timed(0, "go", "test", "-count=1", "./...") }
	got, err := interleave(l.rounds, suite,
		l.proof("plain", "new_test.go"), l.proof("plain", "old0_test.go"), l.proof("mutants", "new_test.go"))
	if err != nil {
		return nil, err
	}
	return []figure{
		ratio("a proof with a new test file, against the suite", got[1].wall, got[0].wall, 1.3),
		ratio("  with an old test file touched", got[2].wall, got[0].wall, 2.3),
		within("  what mutants add", got[3].wall-got[1].wall, time.Minute),
	}, nil
}

const testHeader = "package shop\n\nimport (\n\t\"testing\"\n\t\"time\"\n)\n"

// goProject has a suite of 20 seconds, and a branch with mutants and one without.
func (l *lab) goProject() error {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	l.env = append(l.env, "GOCACHE="+strings.TrimSpace(string(cache)))
	for i := range 100 {
		test := fmt.Sprintf("\nfunc TestOld%d(t *testing.T) {\n\ttime.Sleep(200 * time.Millisecond)\n}\n", i)
		err = errors.Join(err, l.write(fmt.Sprintf("old%d_test.go", i), testHeader+test))
	}
	if err := errors.Join(err, l.write("go.mod", "module shop\n\ngo 1.22\n"), l.write("shop.go", "package shop\n")); err != nil {
		return err
	}
	_, err = l.timed(0, "sh", "-ec", `git init -q -b mutants; git config user.name Bench; git config user.email bench@example.com
		git add -A; git commit -qm First; ralph prove --base HEAD
		git switch -qc plain; echo 'proof: {mutants: 0}' >>ralph.yml; git commit -qam Plain; ralph prove --base HEAD`)
	return err
}

// proof adds a function, and its test to a file. Each time the function is another, so that no result is known.
func (l *lab) proof(base, testFile string) side {
	const change = `git checkout -qf "$0"; git clean -qf
		echo "func Fee(n int) int { return n*2 + $2 }" >>shop.go
		test -e "$1" || printf 'package shop\n\nimport "testing"\n' >"$1"
		printf '\nfunc TestFee(t *testing.T) {\n\tif Fee(3) != 6+%s {\n\t\tt.Fail()\n\t}\n}\n' "$2" >>"$1"`
	return func() (sample, error) {
		if _, err := l.timed(0, "sh", "-ec", change, base, testFile, fmt.Sprint(time.Now().UnixMilli())); err != nil {
			return sample{}, err
		}
		return l.timed(0, l.ralph, "prove", "--base", "HEAD", "--head", "worktree")
	}
}
