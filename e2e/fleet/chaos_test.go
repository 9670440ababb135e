//go:build e2e

package fleet

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// FLEET_SEED=N tries another order of mishaps. Each comes after so many turns, however long those take.
func TestTwentyEntriesOutliveKillsFreezesAndARestart(t *testing.T) {
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("FLEET_SEED"), "1"), 10, 64)
	random := rand.New(rand.NewPCG(seed, 0))
	// The workflows continue as new as often as those of a long night.
	r := newRig(t, "$(seq -f e%02g 20)", "--dynamic-config-value", "limit.historyCount.suggestContinueAsNew=60")
	r.hook("sleep 0.5")
	r.Sh("ralph queue add e0[1-3].md --stack; ralph queue add e0[4-9].md e[12]?.md")
	workers := make([]machine, 3)
	start := func(i int) { workers[i] = r.worker(fmt.Sprint("machine", i), "--jobs 2") }
	for i := range workers {
		start(i)
	}
	r.submitAndLeave("")

	var thawing sync.WaitGroup
	defer thawing.Wait()
	mishaps := strings.Fields("worker worker machine machine machine freeze freeze server")
	random.Shuffle(len(mishaps), func(i, j int) { mishaps[i], mishaps[j] = mishaps[j], mishaps[i] })
	for n, mishap := range mishaps {
		r.await(fmt.Sprintf("test $(cat ../turns | wc -l) -ge %d", 5*(n+1)))
		time.Sleep(time.Duration(random.IntN(700)) * time.Millisecond)
		switch i := random.IntN(len(workers)); mishap {
		case "worker":
			_ = workers[i].Process.Kill()
			start(i)
		case "machine":
			workers[i].signal(syscall.SIGKILL)
			<-workers[i].ended
			start(i)
		case "freeze":
			// It wakes after its entries have gone to others, beside the worker that has replaced it.
			frozen := workers[i]
			frozen.signal(syscall.SIGSTOP)
			start(i)
			thawing.Go(func() {
				time.Sleep(20 * time.Second)
				frozen.signal(syscall.SIGCONT)
			})
		case "server":
			r.Check(r.server.Restart())
		}
	}
	r.Sh("ralph wait --timeout 900")

	entries := r.list()
	for _, e := range entries {
		begun, _ := strconv.ParseFloat(strings.TrimSpace(r.Sh("grep -c ^"+e.ID+" ../turns")), 64)
		if e.State != "done" || e.CostUSD < 1.5 || e.CostUSD > begun/2 {
			t.Errorf("%+v, after %g turns were begun", e, begun)
		}
		r.equal(fmt.Sprintf(`git show ralph/%s:%[1]s.txt; git rev-list --count ralph/%[1]s -- %[1]s.txt; cat %s | grep -c '"started"'`, e.ID, journal(e.ID)), "1 2 3 1 1")
		r.Contains(r.Sh("ralph status --format json --loop-id "+e.ID), `"iterations": 3,`)
	}
	if len(entries) != 20 {
		t.Errorf("the queue has %d entries", len(entries))
	}
	r.equal("git branch | wc -l; git rev-list --count main..ralph/e03; git worktree list | wc -l; git status --porcelain; git fsck --no-dangling 2>&1", "21 3 1")
	thawing.Wait()
	r.awaitNoAgents()
	t.Log("turns begun, of 60:", r.Sh("wc -l <../turns"))
}
