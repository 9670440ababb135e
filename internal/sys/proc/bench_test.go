package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// BenchmarkTurn runs an instant agent with its logs and record, interleaved
// with the floor: a shell loop that pipes a prompt to the same agent.
func BenchmarkTurn(b *testing.B) {
	const batch = 50
	dir := b.TempDir()
	agent := filepath.Join(dir, "agent")
	if err := os.WriteFile(agent, []byte("#!/bin/sh\ncat >/dev/null\necho result\n"), 0o700); err != nil {
		b.Fatal(err)
	}
	loop := fmt.Sprintf(`for ((i = 0; i < %d; i++)); do echo prompt | "$0"; done`, batch)
	spec := Spec{
		Argv: []string{agent}, Stdin: []byte("prompt\n"), Stdout: io.Discard,
		Timeout: time.Hour, IdleTimeout: time.Hour, RecordDir: filepath.Join(dir, "records"),
	}
	var floor, ours time.Duration
	var turns int
	for b.Loop() {
		began := time.Now()
		if err := exec.Command("bash", "-c", loop, agent).Run(); err != nil {
			b.Fatal(err)
		}
		floor += time.Since(began)
		for range batch {
			turns++
			name := filepath.Join(dir, strconv.Itoa(turns))
			spec.StdoutLog, spec.StderrLog = name+".out", name+".err"
			began = time.Now()
			result := Run(b.Context(), spec)
			if !result.OK() {
				b.Fatal(result)
			}
			ours += time.Since(began)
		}
	}
	b.ReportMetric(float64(ours.Microseconds())/float64(turns), "µs/turn")
	b.ReportMetric(float64(ours)/float64(floor), "×floor")
}
