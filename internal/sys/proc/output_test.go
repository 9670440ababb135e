package proc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestLogsArePrivateAndWhole(t *testing.T) {
	spec := shell(t, "echo out; echo err >&2")
	spec.StdoutLog, spec.StderrLog = filepath.Join(spec.Dir, "new", "out"), filepath.Join(spec.Dir, "new", "err")
	if got := Run(t.Context(), spec); got.StderrTail != "err\n" || len(got.Tail) != 8 {
		t.Errorf("%#v", got)
	}
	for path, want := range map[string]string{spec.StdoutLog: "out\n", spec.StderrLog: "err\n"} {
		got := testkit.Read(t, path)
		if info, _ := os.Stat(path); got != want || info.Mode() != 0o600 {
			t.Errorf("%s holds %q with mode %v", path, got, info.Mode())
		}
	}
	spec.StderrLog = spec.StdoutLog
	if got := Run(t.Context(), spec); got.LogErr != nil || testkit.Read(t, spec.StdoutLog) != got.Tail {
		t.Errorf("%#v with the combined log %q", got, testkit.Read(t, spec.StdoutLog))
	}
}

func TestMergedStreamsKeepTheirOrder(t *testing.T) {
	spec := shell(t, "echo 1; echo 2 >&2; echo 3")
	spec.MergeStderr = true
	if got := Run(t.Context(), spec); got.Tail != "1\n2\n3\n" {
		t.Errorf("%q", got.Tail)
	}
}

func TestStdoutCanBeARegularFile(t *testing.T) {
	for _, file := range []bool{false, true} {
		spec := shell(t, "test -f /dev/stdout")
		spec.StdoutIsFile = file
		if got := Run(t.Context(), spec); got.OK() != file {
			t.Errorf("StdoutIsFile %v: %v", file, got)
		}
	}
}

func TestAHugeLineTakesFlatMemory(t *testing.T) {
	for _, file := range []bool{false, true} {
		var seen int
		spec := shell(t, "echo first; head -c 100000000 /dev/zero; echo last")
		spec.StdoutIsFile, spec.StdoutLog = file, filepath.Join(spec.Dir, "log")
		spec.Stdout = writerFunc(func(p []byte) error { seen += len(p); return nil })
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := Run(t.Context(), spec)
		runtime.ReadMemStats(&after)

		if !got.OK() || seen != 100_000_011 || len(got.Tail) != TailLimit {
			t.Errorf("%v; saw %d bytes, and a tail of %d", got, seen, len(got.Tail))
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 32<<20 {
			t.Errorf("allocated %d bytes", allocated)
		}
		log := testkit.Read(t, spec.StdoutLog)
		if len(log) > LogLimit || log[:6] != "first\n" || !strings.HasSuffix(log, "last\n") || !strings.Contains(log, "were cut here") {
			t.Errorf("the log of %d bytes lacks its head, mark or tail", len(log))
		}
	}
}

func TestALogAccountsForEveryByte(t *testing.T) {
	const limit, tailRoom = 640, 10
	const headRoom = limit - tailRoom - cutMarkRoom
	path := filepath.Join(t.TempDir(), "log")
	rapid.Check(t, func(rt *rapid.T) {
		log := newLog(path, limit)
		if err := log.open(); err != nil {
			rt.Fatal(err)
		}
		chunks := rapid.SliceOf(rapid.SliceOfN(rapid.Byte(), 0, 25)).Draw(rt, "chunks")
		chunks = append([][]byte{make([]byte, headRoom-20)}, chunks...)
		for _, chunk := range chunks {
			log.write(chunk)
		}
		want := string(bytes.Join(chunks, nil))
		if cut := len(want) - headRoom - tailRoom; cut > 0 {
			want = want[:headRoom] + fmt.Sprintf(cutMark, cut) + want[headRoom+cut:]
		}
		if err := log.close(); err != nil || testkit.Read(t, path) != want {
			rt.Fatalf("%v: got %q, want %q", err, testkit.Read(t, path), want)
		}
	})
}

func TestAFullDiskIsNotTheChildsFailure(t *testing.T) {
	needLinux(t)
	spec := shell(t, "echo kept")
	spec.StdoutLog = "/dev/full"
	if got := Run(t.Context(), spec); !got.OK() || !errors.Is(got.LogErr, syscall.ENOSPC) || got.Tail != "kept\n" {
		t.Errorf("%#v", got)
	}
	spec.StdoutLog = "/dev/full/log"
	if got := Run(t.Context(), spec); got.StartErr == nil || got.LogErr == nil {
		t.Errorf("%#v", got)
	}
}

func TestASpoolGuardsTheDisk(t *testing.T) {
	s, err := newSpool(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.file.Close()
	s.limit = 10
	fmt.Fprint(s.file, "more than ten bytes")
	if err := s.catchUp(io.Discard); !errors.Is(err, errFlood) {
		t.Errorf("got %v", err)
	}
}

func TestAPipeHeldOpenIsDrainedWithoutWaiting(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll([]*os.File{r, w})
	fmt.Fprint(w, "last words")
	_ = r.SetReadDeadline(time.Now())
	var got strings.Builder
	if drain(&got, r); got.String() != "last words" {
		t.Errorf("got %q", &got)
	}
}

func TestOutputEndsSilence(t *testing.T) {
	var out output
	during := time.Hour
	if err := out.open(Spec{Stderr: writerFunc(func([]byte) error { during = out.silence(); return nil })}); err != nil {
		t.Fatal(err)
	}
	out.lastHeard = time.Now().Add(-time.Hour)
	fmt.Fprint(&out.stderr, "still here")
	if after := out.silence(); during != 0 || after >= time.Hour {
		t.Errorf("silent for %v during delivery and %v after", during, after)
	}
}
