package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

// brood starts a descendant of each kind that escapes a simpler sweep, and
// orphans it.
const brood = `
(sh -c "$stay" plain &)
(setsid sh -c "$stay" session &)
(env -i sh -c "$stay" cleared &)
(env -i setsid sh -c "$stay" both &)
(setsid sh -c "trap '' TERM; $stay" stubborn &)
(setsid sh -c 'env -i setsid sh -c "$0" deep & wait' "$stay" &)
await plain session cleared both stubborn deep
echo $$ >leader
`

var broodNames = []string{"plain", "session", "cleared", "both", "stubborn", "deep", "leader"}

func TestAChildHoldingStdoutIsEnded(t *testing.T) {
	spec := shell(t, `sh -c "$stay" holder & await holder; echo done`)
	if got := Run(t.Context(), spec); !got.OK() || got.Swept != 1 || got.Tail != "done\n" {
		t.Errorf("%#v", got)
	}
	wantRunning(t, false, spec.Dir, "holder")
}

func TestNothingOutlivesAnExit(t *testing.T) {
	needLinux(t)
	spec := shell(t, brood)
	if got := Run(t.Context(), spec); !got.OK() {
		t.Error(got)
	}
	for _, name := range broodNames {
		if p, there := inspect(pidIn(t, spec.Dir, name)); there {
			t.Errorf("%s is left: %+v", name, p)
		}
	}
}

func TestNothingOutlivesACancel(t *testing.T) {
	needLinux(t)
	spec := shell(t, brood+"kill -STOP $$")
	cancel := background(t, spec)
	wantRunning(t, true, spec.Dir, broodNames...)
	if got := cancel(); got.Stopped != Cancelled {
		t.Error(got)
	}
	wantRunning(t, false, spec.Dir, broodNames...)
}

func TestAChildTakesOnlyItsOwnDescendants(t *testing.T) {
	needLinux(t)
	first, second := shell(t, brood+"sleep 1000"), shell(t, brood+"sleep 1000")
	cancelFirst := background(t, first)
	pidIn(t, first.Dir, "leader")
	cancelSecond := background(t, second)
	pidIn(t, second.Dir, "leader")

	cancelFirst()
	wantRunning(t, false, first.Dir, "plain", "session", "cleared", "stubborn", "deep", "leader")
	wantRunning(t, true, second.Dir, broodNames...)
	cancelSecond()
	wantRunning(t, false, first.Dir, broodNames...)
	wantRunning(t, false, second.Dir, broodNames...)
}

func TestAnOrphanIsReapedWhileTheChildRuns(t *testing.T) {
	spec := shell(t, `(sh -c "$stay" server &); await server; pid=$(cat server)
		kill $pid; while kill -0 $pid; do sleep 0.01; done`)
	if got := Run(t.Context(), spec); !got.OK() {
		t.Error(got)
	}
}

func TestCommandsOfExecAreLeftAlone(t *testing.T) {
	for _, setsid := range []bool{false, true} {
		spec := shell(t, `sh -c "$stay" leader & wait`)
		cancel := background(t, spec)
		pidIn(t, spec.Dir, "leader")
		living, dead := exec.Command("sleep", "1000"), exec.Command("sh", "-c", "exit 7")
		for _, cmd := range []*exec.Cmd{living, dead} {
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: setsid}
			bystander(t, cmd)
		}
		eventually(t, "the command exits", func() bool { return !running(dead.Process.Pid) })
		cancel()

		if !running(living.Process.Pid) {
			t.Errorf("setsid %v: a running command was ended", setsid)
		}
		if exit, ok := errors.AsType[*exec.ExitError](dead.Wait()); !ok || exit.ExitCode() != 7 {
			t.Errorf("setsid %v: an exit status was stolen", setsid)
		}
	}
}

func TestManyAtOnce(t *testing.T) {
	var all sync.WaitGroup
	for code := range 8 {
		all.Go(func() {
			for range 10 {
				git := exec.Command("true")
				git.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
				if err := git.Run(); err != nil {
					t.Error(err)
				}
				spec := shell(t, fmt.Sprintf(`sh -c "$stay" left & await left; exit %d`, code))
				if got := Run(t.Context(), spec); got.ExitCode != code || got.Swept != 1 {
					t.Errorf("%#v, want exit %d and one swept", got, code)
				}
			}
		})
	}
	all.Wait()
}

func TestANestedSupervisor(t *testing.T) {
	needLinux(t)
	spec := shell(t, `
		(setsid sh -c "$stay" outer &); await outer
		"$SELF" supervise records true
		"$SELF" supervise records "$INNER" &
		sleep 1000`)
	spec.Env = append(os.Environ(), "SELF="+self(t), "INNER="+prelude+brood+"sleep 1000")
	spec.RecordDir = filepath.Join(spec.Dir, "records")
	cancel := background(t, spec)
	all := append([]string{"outer"}, broodNames...)
	wantRunning(t, true, spec.Dir, all...)
	cancel()
	wantRunning(t, false, spec.Dir, all...)
}
