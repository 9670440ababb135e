package move_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/forgetest"
	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// plain is a loop whose agent runs ../turn.sh, if there is one, and adds a line to a file of its own.
const plain = `
-- ralph.yml --
cli: {backend: custom, command: agent, prompt_mode: stdin}
-- README.md --
A shop.
-- .gitignore --
/ignored/
/.env.local
-- ../bin/agent --
#!/bin/sh -e
cat >"$HOME/prompt"
echo "turn $RALPH_ITERATION" | tee -a "$RALPH_SCRATCHPAD" >>work.txt
if [ -e "$HOME/turn.sh" ]; then . "$HOME/turn.sh"; fi
`

// cloned is the setup of a project that is a clone of ../origin.
const cloned = scenario.FirstCommit + "; git clone -q --bare . ../origin; git remote add origin ../origin; git fetch -q"

func newProject(t *testing.T, archive string) *scenario.Project {
	t.Parallel()
	return scenario.NewProject(t, plain+archive+"\n", cloned)
}

// cloneOf makes another clone of the origin.
func cloneOf(p *scenario.Project, name string) *scenario.Project {
	p.Sh(`git clone -q "$HOME/origin" "$HOME/` + name + `"`)
	other := *p
	other.Dir = p.Home + "/" + name
	return &other
}

const (
	export  = "ralph export -o ~/run.bundle"
	imports = "ralph import ~/run.bundle"
)

func goOn(p *scenario.Project, iterations string) {
	p.Helper()
	p.Exits(2, "ralph run --continue --max-iterations "+iterations)
}

func equal(p *scenario.Project, script, want string) {
	p.Helper()
	if got := strings.TrimSpace(p.Sh(script)); got != want {
		p.Errorf("%s gave\n%s\nwant\n%s", script, got, want)
	}
}

// state is all that a refused import must leave as it was.
const state = `git for-each-ref; git symbolic-ref HEAD; git status --short; git count-objects -v; ls .git/objects/pack; ls -d .git/objects/tmp* 2>&1 || true
	find . -name .git -prune -o -type f -exec cksum {} + | sort; cat .git/ralph/runs/*/journal.jsonl 2>/dev/null | cksum`

func refuses(p *scenario.Project, script string, words ...string) {
	p.Helper()
	before := p.Sh(state)
	p.Contains(p.Exits(1, script), words...)
	if after := p.Sh(state); after != before {
		p.Errorf("%s changed the clone from\n%s\nto\n%s", script, before, after)
	}
}

func TestARunGoesThereAndBack(t *testing.T) {
	a := newProject(t, `
-- ../turn.sh --
mkdir -p ignored; echo "plan $RALPH_ITERATION" >ignored/plan.md; echo built >ignored/out.o
mkdir -p ignored/node_modules/pad; echo Pads >ignored/node_modules/pad/README.md
case $RALPH_ITERATION in
1) echo draft >draft.txt; ralph tools memory add 'Use oak'; ralph tools task add 'Sand it' ;;
2) echo code >code.txt; git add code.txt; git commit -qm Code ;;
3) rm draft.txt README.md ;;
esac`)
	a.Sh("mkdir specs; echo Build a shop >specs/shop.md; echo mine >a.txt; git switch -qc shop")
	a.Exits(2, "ralph run -P specs/shop.md --max-iterations 2")
	a.Sh("ralph emit human.guidance 'Paint it red'")
	a.Contains(a.Sh(export), "left behind: a.txt")

	b := cloneOf(a, "b")
	b.Sh(`echo theirs >b.txt; ralph tools memory add 'Use glue'; echo old notes >.ralph/agent/scratchpad.md
		for hook in post-checkout reference-transaction post-index-change; do printf '#!/bin/sh\ntouch ~/hooked' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done`)
	b.Contains(b.Sh(imports+"; test ! -e ~/hooked; rm .git/hooks/*"), "on the branch shop", "Next: ralph run --continue")
	equal(b, "git status --short; git log -1 --format=%s; ls ignored; cat .ralph/agent/archive/*", "?? b.txt\n?? draft.txt\n?? specs/\n?? work.txt\nCode\nplan.md\nold notes")
	b.Contains(b.Sh("ralph status; ralph events; ralph logs 2 --prompt; ralph tools task list"), "max_iterations", "Build a shop", "Sand it")
	goOn(b, "3")
	b.Contains(b.Sh("cat ~/prompt"), "Paint it red", "Use oak", "Use glue", "turn 2")
	equal(b, "ralph loops diff $(ls .git/ralph/runs) | sed -n 's|^diff.* b/||p'; "+export+" >/dev/null", "README.md\ncode.txt\nwork.txt")

	a.Sh("echo more >>a.txt; " + imports)
	equal(a, "git status --short; cat work.txt ignored/plan.md a.txt", "D README.md\n?? a.txt\n?? specs/\n?? work.txt\nturn 1\nturn 2\nturn 3\nplan 3\nmine\nmore")
	a.Contains(a.Sh("echo edit >>work.txt; "+imports+"; cat work.txt"), "is here already", "edit")
	goOn(a, "4")
	equal(a, "grep -c 'Paint it red' ~/prompt", "1")

	// Neither clone's own files were in the snapshots that travelled.
	for p, own := range map[*scenario.Project]string{a: "a.txt", b: "b.txt"} {
		p.Sh("ralph rewind 1 --yes")
		equal(p, "git status --short; git log -1 --format=%s; cat work.txt", "?? "+own+"\n?? draft.txt\n?? specs/\n?? work.txt\nfirst\nturn 1")
	}
}

func TestARewindTravelsBack(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, "-- ../turn.sh --\ngit add work.txt; git commit -qm $RALPH_ITERATION")
	a.Exits(2, "ralph run -p Build --max-iterations 3")
	a.Sh(export + "; cp ~/run.bundle ~/first.bundle")
	b := cloneOf(a, "b")
	b.Sh(imports + "; ralph rewind 1 --yes; " + export)
	refuses(b, "ralph import ~/first.bundle", "has gone further here, or another way")
	later := a.Sh("git rev-parse HEAD")

	// If what the refs hold cannot be kept, they stay as they are.
	const refs, obstacle = "git for-each-ref refs/ralph", "refs/ralph/$(ls .git/ralph/runs)/snapshots-replaced/obstacle"
	before := a.Sh("git update-ref " + obstacle + " HEAD; " + refs)
	a.Exits(1, imports)
	equal(a, refs, strings.TrimSpace(before))
	a.Sh("git update-ref -d " + obstacle + "; " + imports)
	equal(a, "git log --format=%s; git status --short; git for-each-ref --contains "+strings.TrimSpace(later)+" --format=kept refs/ralph | uniq", "1\nfirst\nkept")
	goOn(a, "2")
}

func TestAKilledRunIsClosedBeforeItLeaves(t *testing.T) {
	a := newProject(t, "-- ../turn.sh --\nif mkdir ~/asleep; then exec sleep 600; fi")
	cmd, _ := a.Start("run -p Build")
	a.Await("test -e ~/asleep")
	a.Contains(a.Exits(1, export), "is at work; stop it first with `ralph stop`")
	a.Check(cmd.Process.Kill())
	_ = cmd.Wait()
	a.Sh(export)
	b := cloneOf(a, "b")
	b.Contains(b.Sh(imports+"; ralph status"), "killed")
	goOn(b, "1")
	equal(b, "cat work.txt", "turn 1\nturn 1")
}

func TestARunInASubfolderMovesBetweenShallowClones(t *testing.T) {
	testkit.Costly(t)
	p := newProject(t, "")
	p.Sh(`mkdir app; git mv ralph.yml app; git commit -qm App; git push -q origin main
		git clone -q --depth 1 "file://$HOME/origin" ../a; git clone -q --depth 1 "file://$HOME/origin" ../b`)
	p.Exits(2, "cd ../a/app; ralph run -p Build --max-iterations 1")
	p.Sh("cd ../a/app; " + export + "; cd ../../b; " + imports)
	p.Exits(2, "cd ../b; ralph run --continue --max-iterations 2")
	equal(p, "cd ../b; git status --short; cat app/work.txt app/.ralph/agent/scratchpad.md", "?? app/work.txt\nturn 1\nturn 2\nturn 1\nturn 2")
}

func TestAPromptFromOutsideTheProjectTravels(t *testing.T) {
	a := newProject(t, "-- ../specs/shop.md --\nBuild a shop")
	a.Exits(2, "ralph run -P ~/specs/shop.md --max-iterations 1")
	a.Sh(export + "; rm -r ~/specs")
	scenario.BundleLacks(a, "~/run.bundle", a.Home)
	b := cloneOf(a, "b")
	b.Sh(imports)
	goOn(b, "2")
	equal(b, `cat "$(grep -o '/.*/shop.md' ~/prompt | head -1)"`, "Build a shop")
}

func TestABackendsScriptTravelsAndIsFound(t *testing.T) {
	a := newProject(t, "")
	a.Sh(`mkdir tools; echo 'exec agent' >tools/agent.sh
		echo "cli: {backend: custom, command: sh, args: [$PWD/tools/agent.sh], prompt_mode: stdin}" >ralph.yml`)
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Sh(export + "; rm -r tools")
	scenario.BundleLacks(a, "~/run.bundle", a.Home)
	b := cloneOf(a, "b")
	b.Sh(imports)
	goOn(b, "2")
	equal(b, "cat work.txt; grep -o '/.*sh' ralph.yml", "turn 1\nturn 2\n"+b.Dir+"/tools/agent.sh")
}

func TestAHatsOwnBackendTravelsWithoutItsSecrets(t *testing.T) {
	a := newProject(t, "")
	a.Sh(`printf '#!/bin/sh\nexec agent' >own.sh; chmod +x own.sh; echo 'exec "$@"' >wrap.sh; echo canary-4f9a1c77 >token
		echo 'event_loop: {starting_event: go}
hats: {h: {name: H, description: d, triggers: [go], publishes: [LOOP_COMPLETE], instructions: Do,
  backend: {type: custom, command: ./own.sh, args: [token], wrapper: [sh, wrap.sh], prompt_mode: stdin}}}' >>ralph.yml`)
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Contains(a.Sh(export), "left behind: token\n")
	scenario.BundleLacks(a, "~/run.bundle", "canary-4f9a1c77")
	b := cloneOf(a, "b")
	b.Sh(imports)
	goOn(b, "2")
	equal(b, "cat work.txt", "turn 1\nturn 2")
}

func TestWorkThatIsTooLargeIsNamed(t *testing.T) {
	a := newProject(t, "-- ../turn.sh --\ndd if=/dev/null of=film.bin bs=1048576 seek=30")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	equal(a, export+" | sed '1d; $d'", "too large to travel, so copy by hand: film.bin")
}

func TestWorkInASubmoduleMoves(t *testing.T) {
	a := newProject(t, "-- ../turn.sh --\necho run >>lib/ralph.yml")
	a.Sh("git -c protocol.file.allow=always submodule -q add ~/origin lib; git commit -qm Lib; git push -q origin main; echo mine >>lib/README.md")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Contains(a.Sh(export), "left behind: lib/README.md\n")
	b := cloneOf(a, "b")
	refuses(b, imports, "submodule lib", "git submodule update --init")
	b.Sh("git -c protocol.file.allow=always submodule -q update --init; " + imports)
	equal(b, "git -C lib status --short", "M ralph.yml")
}

func TestARunGoesOnAboveNewerCommits(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, "")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	a.Sh(export)
	b := cloneOf(a, "b")
	b.Sh("echo news >news.txt; git add .; git commit -qm News")
	b.Await(`test "$(ls ../my*/.git/ralph/runs)" != "primary-$(date -u +%Y%m%d-%H%M%S)"`)
	b.Exits(2, "ralph run -p Newer --max-iterations 1")
	next := b.Sh("rm work.txt; " + imports + " | sed -n 's/^Next: //p'")
	b.Contains(next, "--loop-id primary-", "--max-iterations")
	b.Exits(2, strings.TrimSpace(next)+" --max-iterations 2")
	equal(b, "git log -1 --format=%s; cat work.txt", "News\nturn 1\nturn 2")
}

const claude = `
-- ../bin/claude --
#!/bin/sh
cat >/dev/null; echo "$*" >~/args
echo '{"type":"system","subtype":"init","session_id":"11111111-2222-3333-4444-555555555555"}'
echo '{"type":"assistant","message":{"id":"m","content":[{"type":"text","text":"Done"}]}}'
echo '{"type":"result","subtype":"success","result":"Done","session_id":"11111111-2222-3333-4444-555555555555"}'
-- forgetful.yml --
version: 1
cli: {backend: claude}
event_loop: {starting_event: start}
hats:
  builder: {triggers: [start], publishes: [LOOP_COMPLETE], instructions: Build.}
`

func TestAConversationStaysBehind(t *testing.T) {
	a := newProject(t, claude)
	a.Exits(2, "ralph run -c forgetful.yml -p Build --max-iterations 1")
	b := cloneOf(a, "b")
	a.Sh(export)
	b.Sh(imports)
	for p, resumes := range map[*scenario.Project]string{a: "1", b: "0"} {
		goOn(p, "2")
		equal(p, "grep -c -e --resume ~/args || true", resumes)
	}
}

func TestAMovedRunOpensItsPullRequest(t *testing.T) {
	testkit.Costly(t)
	t.Parallel()
	a := scenario.NewProject(t, plain+"-- ../turn.sh --\n[ $RALPH_ITERATION = 1 ] || echo LOOP_COMPLETE\n", scenario.FirstCommit)
	site := forgetest.GitHub(t)
	a.Env = append(a.Env, site.TokenVar+"="+site.Token)
	a.Sh(fmt.Sprintf("mkdir ~/.ralph; echo 'forge: {kind: github, url: %q, repo: %s}' >~/.ralph/config.yml", site.URL, site.Repo))
	a.Sh("git remote add origin " + site.Remote() + "; git push -q " + site.RemoteOf(forgetest.Owner) + " main; git clone -q . ../origin")
	a.Exits(2, "ralph run -p Build --pr --max-iterations 1")
	a.Sh(export)
	scenario.BundleLacks(a, "~/run.bundle", site.Token, a.Home)
	b := cloneOf(a, "b")
	b.Contains(b.Sh("git remote set-url origin "+site.Remote()+"; "+imports+"; ralph run --continue --max-iterations 2"), "/pull/1")
}
