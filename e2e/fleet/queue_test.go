//go:build e2e

package fleet

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
)

func TestTheManualsLines(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b")
	r.Sh(`mkdir specs; mv a.md b.md specs`)
	worker := r.Command(`exec ralph-worker --temporal "$SERVER" --allow-remote "$STATE" --jobs 2`)
	r.Check(worker.Start())
	defer func() { _, _ = worker.Process.Kill(), worker.Wait() }()
	r.Contains(r.Sh(`ralph queue add specs/*.md
		ralph queue run --temporal "$SERVER" --state-remote "$STATE" --max-cost 40`), "will hold", "2 done")
	r.Contains(r.Sh("ralph report --loop-id a; ralph logs --loop-id a; ralph queue show a"), "Build a.", "git merge ralph/a")
	r.equal("git log -1 --format=%an ralph/a; git show ralph/a:a.txt; git worktree list | wc -l", "Test 1 2 3 1")
	r.Sh("ralph run --reopen a -p 'And more.'")
	r.equal(`ralph queue remove b >/dev/null; git ls-remote "$STATE" '*/b/*'`, "")
}

func TestAnAnswerAndGuidanceArriveOnceWithTheSubmitterGone(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b")
	r.hook(`case $name:$turn in a:1) ralph emit human.interact 'Which colour?' >&2; paid; exit ;; a:2) hold ;; esac`)
	one := r.worker("one", "")
	// With room for one, b is done only if the question holds no worker.
	r.Contains(r.Exits(4, "ralph queue add a.md b.md; ralph "+submit), "Which colour?", "b: done", "The workers go on")
	r.Contains(r.Exits(1, "ralph run --continue --loop-id a"), "the workers have a")
	r.Contains(r.Exits(1, "ralph loops discard a --yes"), "the workers have a")
	r.Contains(r.Sh("ralph loops prune || :; ralph loops list"), "kept 1", "waiting", "(workers)")
	r.equal("ralph status --loop-id a | grep Next:", `Next: ralph answer --loop-id a "TEXT"`)
	r.Sh("ralph answer Mauve")
	r.await("test -e ../held-a")
	r.Contains(r.Sh("ralph status --loop-id a; ralph emit human.guidance --loop-id a 'Mind the gap.'"), "running")
	r.Contains(r.Exits(1, "ralph queue remove a"), "a is running")
	_ = one.Process.Kill()
	r.awaitNoAgents()
	r.worker("two", "")
	r.Sh("touch ../go; ralph wait --timeout 480")
	r.equal(fmt.Sprintf(`grep -c '"answer"' %s; grep -c '"guidance"' %[1]s; grep -c 'Mind the gap' ../prompt-a-3; find .git/ralph -path '*/inbox/*'`, journal("a")), "1 1 1")
	r.Contains(r.Sh("cat ../prompt-a-2"), "Mauve")
}

func TestTheWebPageFollowsARemoteRun(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.hook(`test $turn != 1 || { hold; ralph emit human.interact 'Which colour?' >&2; paid; exit; }`)
	r.worker("one", "")
	r.Sh("ralph queue add a.md")
	r.submitAndLeave("")
	page := r.openWeb()
	r.Sh("touch ../go")
	r.until("the page shows the question", func() bool { return strings.Contains(page(), "Which colour?") })
}

func TestCapsHoldAcrossWorkers(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b c d")
	r.worker("one", "")
	r.worker("two", "")
	r.Contains(r.Exits(2, "ralph queue add ?.md; ralph "+submit+" --max-cost 2"), "its limit is $2.00")
	// The other worker may have begun a turn before the fourth was paid for.
	r.Sh("n=$(wc -l <../turns); test $n = 4 -o $n = 5; cp ../turns ../before")
	r.Contains(r.Exits(2, "ralph "+submit+" --max-cost 0 --until '2020-01-01 06:00'"), "--until")
	r.Sh("cmp ../turns ../before")
	r.Contains(r.Sh("ralph "+submit+" --jobs 1"), "4 done")
	r.equal("wc -l <../turns", "12")
}

func TestUntilEndsTheNightWithTheSubmitterGone(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.hook(`test $turn != 1 || hold`)
	r.worker("one", "")
	r.Sh("ralph queue add a.md")
	r.submitAndLeave("")
	r.await("test -e ../held-a")
	r.Sh(`ralph ` + submit + ` --until 1s --background; sleep 1; touch ../go`)
	r.Exits(2, "ralph wait --timeout 480")
	r.equal("cat ../turns", "a 1 one")
}

func TestFollowingLiftsNoLimitAndUndoesNoStop(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.Sh("ralph queue add a.md")
	r.submitAndLeave("--until '2099-01-01 06:00' --jobs 1")
	follower, _ := r.Start(submit + " --jobs 2")
	r.await(`grep -q '"jobs":2' .git/ralph/queue/queue.json`)
	_, _ = follower.Process.Kill(), follower.Wait()
	r.equal(`grep -c '"terms":{"jobs":2,"until":"209[89]' .git/ralph/queue/queue.json`, "1")
	// With no worker, the night never ends by itself.
	r.Contains(r.Exits(1, "ralph queue stop; ralph "+submit), "the workers are stopping")
}

func TestAnUncommittedBackendAndSkillGoAlong(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.worker("one", "")
	r.Sh(`cp ../bin/claude agent.sh; mkdir skills; echo skills/private.md >.gitignore; echo canary >skills/private.md
		printf -- '---\ndescription: Fold twice.\n---\nText.\n' >skills/origami.md
		ralph queue add a.md -c cli.command=./agent.sh -c 'skills.dirs=[skills]'`)
	r.Contains(r.Sh("ralph "+submit+"; cat ../prompt-a-1"), "1 done", "Fold twice.")
	r.equal("grep -c private ../prompt-a-1 || :; git diff --name-only HEAD ralph/a", "0 a.txt")
}

func TestStopRetryAndRemoveReachTheWorkers(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b c")
	r.hook(`case $name:$turn in b:2) hold ;; c:1) ralph emit human.interact Why? >&2; paid; exit ;; esac`)
	r.worker("one", "--jobs 3")
	r.Sh("ralph queue add a.md -c event_loop.max_iterations=2; ralph queue add b.md c.md")
	r.submitAndLeave("")
	r.Exits(2, "ralph wait a --timeout 480")
	r.Sh("ralph queue retry a; ralph wait a --timeout 480")
	r.Exits(4, "ralph wait c --timeout 480")
	r.Sh("ralph queue remove c")
	r.await("test -e ../held-b")
	r.Contains(r.Sh("ralph queue stop --now; ralph queue list"), "The queue is not running", "1 queued")
	r.awaitNoAgents()
	r.Contains(r.Sh("touch ../go; ralph queue run"), "2 done")
	r.equal("git show ralph/b:b.txt; grep -c '^b 1' ../turns", "1 2 3 1")
}

func TestNoHistoryHoldsASecret(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b")
	r.Env = append(r.Env, "TEMPORAL_GRPC_META_NOTE=canary-temporal", "GITEA_TOKEN=canary-forge")
	r.hook(`env >"$DESK/env"; case $name:$turn in a:1) ralph emit human.interact canary-question >&2; paid; exit ;; b:*) echo canary-error >&2; exit 1 ;; esac`)
	r.worker("one", "")
	r.Sh(`echo canary-spec >>a.md; echo 'backends: {other: {command: x, env: {MY_API_KEY: canary-setting-0123456789}}}' >>ralph.yml
		ralph queue add a.md b.md -c event_loop.max_consecutive_failures=1`)
	r.Exits(1, "ralph "+submit)
	r.Sh("ralph answer canary-answer; ralph wait a --timeout 480")
	r.Exits(1, "ralph wait --timeout 480")
	if all := r.histories(); !strings.Contains(all, `"entry":"a"`) || strings.Contains(all, "canary") || strings.Contains(all, r.Home) {
		t.Errorf("the histories are:\n%s", all)
	}
	r.equal(`grep canary ../env || :; git -C "$STATE" cat-file --batch-all-objects --batch | grep -ac 'canary-\(setting\|forge\|temporal\)' || :`, "0")
	r.Contains(r.Exits(1, `ralph queue run --temporal "$SERVER" --state-remote https://me:canary@127.0.0.1:1/s`), "holds a password")
}

func TestOneRunStopsOnRequest(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.hook(`test $turn != 2 || hold`)
	r.worker("one", "")
	r.Sh("ralph queue add a.md")
	r.submitAndLeave("")
	r.await("test -e ../held-a")
	r.Sh("ralph stop --now --loop-id a")
	r.Contains(r.Exits(1, "ralph wait a --timeout 480"), "a stop was requested")
	r.awaitNoAgents()
}

func TestAQueueComesBackWithNoWorkerAndNoServerLeft(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a b")
	r.hook(`test $turn != 2 || hold`)
	one := r.worker("one", "")
	r.Sh("ralph queue add a.md b.md")
	r.submitAndLeave("--jobs 1")
	r.await("test -e ../held-a")
	one.signal(syscall.SIGKILL)
	r.server.Kill()
	r.Contains(r.Sh("ralph queue stop --now; touch ../go; ralph queue run"), "2 done")
	r.equal("grep -c '^a 1' ../turns", "1")
}

func TestARefusedSubmissionLeavesTheQueueAtHome(t *testing.T) {
	t.Parallel()
	r := newRig(t, "a")
	r.Sh(`printf '#!/bin/sh\necho read-only; exit 1\n' >"$STATE/hooks/pre-receive"; chmod +x "$STATE/hooks/pre-receive"; ralph queue add a.md`)
	r.Contains(r.Exits(1, "ralph "+submit), "read-only")
	r.Contains(r.Sh("ralph queue run"), "1 done")
}
