package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func wantEnded(t *testing.T, dir string, want int) {
	t.Helper()
	if got, err := EndSurvivors(dir); got != want || err != nil {
		t.Errorf("EndSurvivors = %d, %v; want %d", got, err, want)
	}
}

func records(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "*"+recordSuffix))
	return paths
}

func TestSurvivorsOfAKillAreEnded(t *testing.T) {
	needLinux(t)
	dir := t.TempDir()
	script := strings.Replace(brood, "trap '' TERM;", "", 1) // spares the test the full grace
	supervisor := exec.Command(self(t), "supervise", dir, prelude+script+"exec sleep 1000")
	supervisor.Dir = dir
	bystander(t, supervisor)
	pidIn(t, dir, "leader")
	eventually(t, "the untraceable orphan is recorded", func() bool {
		return strings.Contains(testkit.Read(t, records(dir)[0]), fmt.Sprintf(" %d ", pidIn(t, dir, "both")))
	})
	wantEnded(t, dir, 0) // their supervisor still runs

	_ = supervisor.Process.Kill()
	_ = supervisor.Wait()
	wantRunning(t, true, dir, broodNames...)
	if _, err := EndSurvivors(dir); err != nil {
		t.Error(err)
	}
	wantRunning(t, false, dir, broodNames...)
	if left := records(dir); left != nil {
		t.Errorf("records left: %v", left)
	}
}

func TestOnlyTheRecordedProcessIsEnded(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.Command("sleep", "1000")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	p, _ := inspect(bystander(t, cmd).Process.Pid)
	try := func(boot string, start int64, want int) {
		t.Helper()
		deadOwner := fmt.Sprintln(boot, os.Getpid(), -1)
		testkit.Write(t, filepath.Join(dir, "MARK"+recordSuffix), deadOwner+fmt.Sprintln(boot, p.pid, start), 0o600)
		wantEnded(t, dir, want)
	}
	try(bootID(), p.start-1, 0)
	try("another-boot", p.start, 0)
	try(bootID(), p.start, 1)
}

func TestTheMarkFindsAChildNotYetRecorded(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.Command("sleep", "1000")
	mark := newMark()
	cmd.Env = []string{lineageVar + "=OUTER:" + mark}
	pid := bystander(t, cmd).Process.Pid
	eventually(t, "the environment shows", func() bool { return lineageOf(pid) != "" })
	testkit.Write(t, filepath.Join(dir, mark+recordSuffix), "", 0o600)

	t.Setenv(lineageVar, mark)
	wantEnded(t, dir, 0) // we descend from it
	t.Setenv(lineageVar, "")
	wantEnded(t, dir, 1)
}

func TestAFinishedChildLeavesNoRecord(t *testing.T) {
	spec := shell(t, "ls records")
	spec.RecordDir = filepath.Join(spec.Dir, "records")
	wantEnded(t, spec.RecordDir, 0)
	if got := Run(t.Context(), spec); !strings.Contains(got.Tail, recordSuffix) || records(spec.RecordDir) != nil {
		t.Errorf("while running: %q; afterwards: %v", got.Tail, records(spec.RecordDir))
	}
}

func TestARecordServesTheNextChildAndSaysNothingOfTheLast(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "records")
	witness := testkit.Must(StartWitness(t.TempDir()))
	run := func(label, script string) string {
		spec := shell(t, `cd "$RECORDS" && echo "$RALPH_LINEAGE" && cat "${RALPH_LINEAGE##*:}"`+recordSuffix+script)
		spec.Env, spec.RecordDir, spec.Label, spec.Witness = append(os.Environ(), "RECORDS="+dir), dir, label, witness
		got := Run(t.Context(), spec)
		if !got.OK() || got.LogErr != nil || !strings.Contains(got.Tail, label) {
			t.Fatalf("the child %s did not find its record: %#v", label, got)
		}
		return got.Tail
	}
	mark, _, _ := strings.Cut(run("first-turn", ""), "\n")
	if idle := testkit.Must(readRecords(dir)); len(idle) != 1 || idle[0].label != "" || len(idle[0].kin) > 0 || idle[0].abandoned() {
		t.Errorf("between children the records say %+v", idle)
	}
	if second := run("second-turn", ` && rm -r "$RECORDS"`); !strings.HasPrefix(second, mark) || strings.Contains(second, "first-turn") {
		t.Errorf("after the child %s, the next found:\n%s", mark, second)
	}
	run("after-a-clean-up", "")
	witness.Dismiss()
	if left := records(dir); left != nil {
		t.Errorf("records left: %v", left)
	}
}
