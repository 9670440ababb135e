//go:build e2e

package fleet

import (
	"slices"
	"syscall"
	"testing"
)

func TestAFrozenWorkerPublishesNothingAndEndsItsAgent(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.hook(`case $HOME:$turn in *one:2) echo stale >stale.txt; hold ;; esac`)
	one := r.worker("one", "")
	r.Sh("ralph queue add a.md -c event_loop.max_iterations=3")
	r.submitAndLeave("")
	r.await("test -e ../held-a")
	one.signal(syscall.SIGSTOP)
	r.worker("two", "")
	r.Sh("ralph wait a --timeout 480")
	refs := r.Sh(`git ls-remote "$STATE"`)
	one.signal(syscall.SIGCONT)
	r.awaitNoAgents()
	r.until("its child has gone", func() bool { return len(one.children()) == 0 })
	r.Contains(r.Sh(`git ls-remote "$STATE"`), refs)
	r.equal("cat ../turns; git diff --name-only main ralph/a", "a 1 one a 2 one a 2 two a 3 two a.txt")
}

func TestAWorkerDrainsOnTerm(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.hook(`test $turn != 2 || { head -c 9000000 /dev/zero >big.bin; hold; }`)
	one := r.worker("one", "")
	r.Sh("ralph queue add a.md")
	r.submitAndLeave("")
	r.await("test -e ../held-a")
	r.Check(one.Process.Signal(syscall.SIGTERM))
	r.await("grep -q draining ../one/log")
	r.Sh("touch ../go")
	if <-one.ended; !one.ProcessState.Success() {
		t.Errorf("the worker ended with %v", one.ProcessState)
	}
	r.worker("two", "")
	r.Sh("ralph wait --timeout 480")
	r.equal("cat ../turns", "a 1 one a 2 one a 3 two")
	r.Contains(r.Sh("cat ../two/log"), "too large to travel, so copy by hand: big.bin")
}

func TestAnEntryThatKillsItsProcessFailsAndLeavesNoAgent(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b")
	r.hook(`test $name != a || { sleep 1; kill -9 $(cut -d, -f1 .ralph/loop.lock | cut -d: -f2); hold; }`)
	r.worker("one", "")
	r.Contains(r.Exits(1, "ralph queue add a.md b.md; ralph "+submit), "its process died 3 times", "1 done, 1 failed")
	r.awaitNoAgents()
	r.Contains(r.Sh("rm ../hook; ralph queue retry a; ralph queue run"), "2 done")
}

func TestNoTurnStartsWhileTheStateRemoteIsDown(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.hook(`test $turn != 1 || hold`)
	r.worker("one", "")
	r.Sh("ralph queue add a.md")
	r.submitAndLeave("")
	r.await("test -e ../held-a")
	r.Contains(r.Sh(`ralph queue list; mv "$STATE" ../down; touch ../go; ralph queue list`), "out of touch with the workers", "running")
	r.await("grep -q 'no turn starts' ../one/log")
	r.equal(`cat ../turns; mv ../down "$STATE"`, "a 1 one")
	r.Sh("ralph wait --timeout 480")
}

func TestAWorkerTakesOnlyItsOwnRemotesAndNamespace(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a", "--namespace", "team")
	r.Sh("git init -q --bare ../other.git")
	r.worker("default", `--allow-remote "$DESK/other.git"`)
	r.Env = append(r.Env, "TEMPORAL_NAMESPACE=team")
	r.worker("allowed-elsewhere", "")
	r.await("grep -q waiting ../default/log && grep -q namespace=team ../allowed-elsewhere/log")
	r.Sh("ralph queue add a.md")
	r.Contains(r.Sh(`ralph queue run --temporal "$SERVER" --state-remote ../other.git --background`), "no worker takes work for this remote", "other.git will hold")
	r.Contains(r.Exits(1, "ralph queue run"), "workers have the queue")
	r.worker("allowed", `--allow-remote "file://$DESK/other.git"`)
	// The queue remembers its namespace.
	r.Sh("TEMPORAL_NAMESPACE= ralph wait --timeout 480")
	r.equal("cut -d' ' -f3 ../turns | uniq", "allowed")
}

func TestAQuotaHoldsNoWorkerAndAnotherLoginGoesOn(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b")
	r.hook(`case $HOME:$name:$turn in *one:a:2) 
		echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + 9000))'}}'
		echo '{"type":"result","is_error":true,"result":"5-hour limit reached"}'; exit 1 ;; esac`)
	r.worker("one", "")
	r.Sh("ralph queue add a.md")
	r.submitAndLeave("")
	r.await("ralph queue list | grep 'it waits for claude'")
	r.Sh("ralph queue add b.md; ralph wait b --timeout 480")
	r.worker("two", "")
	r.Sh("ralph wait --timeout 480")
	r.equal("grep ^a ../turns", "a 1 one a 2 one a 2 two a 3 two")
}

func TestAWorkerWithNoLoginLeavesTheQueueToTheOthers(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b c")
	r.hook(`case $HOME in */broken) echo '{"type":"result","is_error":true,"result":"Invalid API key · Please run /login"}'; exit 1 ;; esac`)
	broken := r.worker("broken", "")
	r.Sh("ralph queue add a.md b.md c.md")
	r.submitAndLeave("")
	r.await("grep -q 'none is taken' ../broken/log")
	r.Check(broken.Process.Signal(syscall.SIGTERM))
	r.worker("sound", "")
	r.Contains(r.Exits(1, "ralph wait --timeout 480 || { ralph queue list; exit 1; }"), "1 done, 2 failed")
}

func TestOneJobServesTwoRemotes(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.hook(`mkdir "$DESK/alone" && sleep 0.5 && rmdir "$DESK/alone" || touch "$DESK/crowded"`)
	r.Sh("git init -q --bare ../other.git")
	r.worker("one", `"$DESK/other.git"`) // a second URL after the rig's --allow-remote
	r.Sh(`git clone -q . ../second; ralph queue add a.md; ralph ` + submit + ` --background
		(cd ../second; STATE=../other.git; ralph queue add a.md; ralph ` + submit + `)
		ralph wait --timeout 480; test ! -e ../crowded`)
}

func TestTheQueueSaysWhatHoldsAnEntryUp(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.hook(`hold; ralph emit human.interact Why? >&2; paid; exit`)
	// Only the worker goes by ../way, which is not there yet.
	usual := slices.Clone(r.Env)
	r.Env = append(r.Env, "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url."+r.Home+"/way.insteadOf", "GIT_CONFIG_VALUE_0="+r.Home+"/state.git")
	r.worker("one", "")
	r.Env = usual
	r.Sh("ralph queue add a.md")
	follower, _ := r.Start(submit + " >../followed")
	r.await(`grep "a  it is being retried.* on $(uname -n) says why" ../followed`)
	_, _ = follower.Process.Kill(), follower.Wait()
	r.Contains(r.Sh(`ralph queue list; ln -s state.git ../way`), "it is being retried")
	r.await("test -e ../held-a")
	r.await("ralph queue list | grep 'running  *-' | grep -v retried")
	r.Sh("rm ../way; touch ../go")
	r.await("ralph queue list | grep 'its push to the state remote is being retried'")
	r.Exits(4, "ln -s state.git ../way; ralph wait a --timeout 480")
	r.Sh(`temporal workflow terminate --address "$SERVER" -w ralph/$(git ls-remote "$STATE" | cut -d/ -f4 | uniq)/1/a/1`)
	r.await("ralph queue list | grep 'failed.*terminated in Temporal'")
	r.await(`ralph queue list; ! grep '"open":true' .git/ralph/queue/queue.json`)
}
