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

// askers is a script in which processes of each kind write the label that they inherit.
// An orphan asks once its parent is gone.
const askers = `
ask='until [ -e "$0.go" ]; do sleep 0.01; done; "$1" label "$2" >"$0"'
orphan() { name=$1; shift; ("$@" sh -c "$ask" "$name" "$SELF" "$RECORDS" &); : >"$name.go"; await "$name"; }
"$SELF" label "$RECORDS" >child
env -i "$SELF" label "$RECORDS" >cleared
setsid -w env -i "$SELF" label "$RECORDS" >both
orphan orphan-cleared env -i
orphan orphan-alone setsid
orphan orphan-both setsid env -i
`

// askAll runs them as a recorded child, and returns their answers.
func askAll(t *testing.T, records, label string) map[string]string {
	spec := shell(t, askers)
	spec.Env, spec.RecordDir, spec.Label = append(os.Environ(), "SELF="+self(t), "RECORDS="+records), records, label
	if result := Run(t.Context(), spec); !result.OK() {
		t.Fatalf("%v: %s", result, result.Tail)
	}
	answers := map[string]string{}
	for _, name := range []string{"child", "cleared", "both", "orphan-cleared", "orphan-alone", "orphan-both"} {
		answers[name] = strings.TrimSpace(testkit.Read(t, filepath.Join(spec.Dir, name)))
	}
	return answers
}

// labelledChild keeps one running for the rest of the test.
func labelledChild(t *testing.T, records, label string) {
	spec := shell(t, `sh -c "$stay" pid`)
	spec.RecordDir, spec.Label = records, label
	background(t, spec)
	pidIn(t, spec.Dir, "pid")
}

func TestEveryDescendantInheritsTheLabel(t *testing.T) {
	needLinux(t)
	records := t.TempDir()
	labelledChild(t, records, "an older sibling")
	const label = `{"a": "b c"}`
	for name, got := range askAll(t, records, label) {
		if got != label {
			t.Errorf("%s inherits %q", name, got)
		}
	}
}

func TestASiblingsLabelIsNotInherited(t *testing.T) {
	needLinux(t)
	records := t.TempDir()
	labelledChild(t, records, "sibling")
	for name, got := range askAll(t, records, "") {
		// That one could be either's.
		if (got != "") != (name == "orphan-both") {
			t.Errorf("%s inherits %q", name, got)
		}
	}
	if got := InheritedLabel(records); got != "" {
		t.Errorf("the owner inherits %q", got)
	}
	for _, setsid := range []bool{false, true} {
		cmd := exec.Command(self(t), "label", records)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: setsid}
		if got := testkit.Must(cmd.Output()); string(got) != "\n" {
			t.Errorf("a command of os/exec, with Setsid %v, inherits %q", setsid, got)
		}
	}
}

func TestTheRecordOfAKilledOwnerLabelsOnlyItsOwn(t *testing.T) {
	dir, me := t.TempDir(), ownIdentity()
	long := identity{ownSession(), -1}
	for _, c := range []struct {
		about, want string
		kin         []identity
	}{
		{"a session whose number was reused", "", []identity{long}},
		{"a pid that was reused", "", []identity{long, {me.pid, me.start - 1}}},
		{"a recorded orphan", "turn", []identity{long, me}},
	} {
		text := fmt.Sprintf(labelLine, "turn") + fmt.Sprintln(bootID(), me.pid, -1)
		for _, id := range c.kin {
			text += fmt.Sprintln(bootID(), id.pid, id.start)
		}
		testkit.Write(t, filepath.Join(dir, "MARK"+recordSuffix), text, 0o600)
		if got := InheritedLabel(dir); got != c.want {
			t.Errorf("%s: got %q, want %q", c.about, got, c.want)
		}
	}
}
