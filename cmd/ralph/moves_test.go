package main

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/smalljob"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/workflows"
)

// RALPH_TEST_SEED picks other points.
func TestAStockRunEndsTheSameWhereverItIsMoved(t *testing.T) {
	t.Parallel()
	results := t.TempDir()
	seed, _ := strconv.ParseUint(os.Getenv("RALPH_TEST_SEED"), 10, 64)
	for _, name := range workflows.Names() {
		t.Run(name, func(t *testing.T) {
			if name != "revise" {
				testkit.Costly(t)
			}
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(name)))))
			job := smalljob.Run{Workflow: name, Mishaps: true, Path: scenario.AgentlessPath(t), Results: results}
			ignoresPlans := random.IntN(2) == 0
			still := newJourney(t, job, ignoresPlans)
			still.run(still.job.Args()...)
			moved := newJourney(t, job, ignoresPlans)
			moved.wander(random, len(testkit.Must(still.job.Turns())))
			if diff := cmp.Diff(still.outcome(), moved.outcome()); diff != "" {
				t.Errorf("with the seed %d (-in one place +moved):\n%s", seed, diff)
			}
		})
	}
}

// A journey is one run of the small job, through clones of one origin.
type journey struct {
	*scenario.Project
	job    smalljob.Run
	clones []string
	over   bool
}

const journeySecret = "hunter2-of-the-journey"

func newJourney(t *testing.T, job smalljob.Run, ignoresPlans bool) *journey {
	job.Home = testkit.Must(filepath.EvalSymlinks(t.TempDir()))
	testkit.Check(t, job.Unpack())
	j := &journey{job: job, Project: &scenario.Project{T: t, Home: job.Home, Dir: filepath.Join(job.Home, "project"), Env: job.Environment()}}
	if ignoresPlans {
		j.Sh(`printf '.planning/\n.omni/\n_ralph_loop/\n' >>.gitignore`)
	}
	j.Sh("git init -q -b main; git add -A")
	if slices.Contains(job.Args(), "spec.md") {
		j.Sh("git reset -q spec.md")
	}
	j.Sh("git commit -qm First; git clone -q --bare . ../origin")
	j.enterClone()
	j.Sh("cp ../project/spec.md .")
	return j
}

// enterClone makes one whose user has a secret of their own in it.
func (j *journey) enterClone() {
	dir := filepath.Join(j.Home, fmt.Sprint("clone-", len(j.clones)))
	j.Sh("git clone -q ../origin " + dir)
	j.Dir, j.clones = dir, append(j.clones, dir)
	j.Sh("echo DB_PASSWORD=" + journeySecret + " >local.env")
}

func (j *journey) run(args ...string) {
	cmd := j.Command(`exec ralph run "$@"`)
	cmd.Args = append(append(cmd.Args, "sh"), args...)
	out, _ := cmd.CombinedOutput()
	if j.over = cmd.ProcessState.Success(); !j.over && cmd.ProcessState.ExitCode() != 2 {
		j.Fatalf("ralph run %v: %v\n%s", args, cmd.ProcessState, out)
	}
}

// wander stops after some turns and then a few commands, and goes on in a new clone or an earlier one.
func (j *journey) wander(random *rand.Rand, turns int) {
	const moves, mostSteps = 3, 4
	stops := random.Perm(turns)[:min(moves, turns)]
	slices.Sort(stops)
	args := j.job.Args()
	for _, stop := range stops {
		j.run(append(args, "--max-iterations", strconv.Itoa(stop+1))...)
		args = []string{"--continue"}
		for steps := random.IntN(mostSteps); steps > 0 && !j.over; steps-- {
			j.run("--continue", "--step", "--max-iterations", "100")
		}
		j.move(random)
	}
	j.run("--continue", "--max-iterations", "100")
	if !j.over {
		j.Fatal("the run did not complete")
	}
}

func (j *journey) move(random *rand.Rand) {
	j.Sh("ralph export -o ../run.bundle")
	scenario.BundleLacks(j.Project, "../run.bundle", journeySecret, j.Home)
	others := slices.DeleteFunc(slices.Clone(j.clones), func(dir string) bool { return dir == j.Dir })
	if pick := random.IntN(len(others) + 1); pick < len(others) {
		j.Dir = others[pick]
	} else {
		j.enterClone()
	}
	j.Logf("%s: %s", filepath.Base(j.Dir), j.Sh("ralph import ../run.bundle; ralph status | grep -i iteration"))
}

var (
	hashes     = regexp.MustCompile(`\b[0-9a-f]{10}\b|\d{8}-\d{6}|clone-\d+|\d\d:\d\d:\d\d`)
	lastReport = regexp.MustCompile(`(?s)\n## Time and cost.*|\n- (Started|Iterations): [^\n]*`)
)

// outcome is all that the hats were told, the commits, the files and the report.
func (j *journey) outcome() (parts []string) {
	for _, turn := range testkit.Must(j.job.Turns()) {
		parts = append(parts, turn.Hat, turn.Prompt)
	}
	parts = append(parts, lastReport.ReplaceAllString(j.Sh("ralph report"), ""), j.Sh(`
		git branch --show-current; git log --format=%s --name-status; git status --short
		find . -name .git -prune -o -name .ralph -prune -o -type f -print | sort; cat *.go local.env
		grep -rl --exclude-dir=.git --exclude-dir=.ralph DB_PASSWORD .; ralph loops diff --stat $(ls .git/ralph/runs) | cut -d "|" -f 1`))
	for i, part := range parts {
		parts[i] = hashes.ReplaceAllString(steady(strings.ReplaceAll(part, j.Home, "$HOME")), "…")
	}
	return parts
}
