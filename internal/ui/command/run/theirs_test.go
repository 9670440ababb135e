package run_test

import (
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
)

// oneTask takes a turn for each script that the test leaves at home as turn-N.
// Then it commits the work, or sets it aside.
const oneTask = `
-- ralph.yml --
version: 1
cli: {backend: custom, command: agent}
event_loop: {starting_event: go}
backpressure: {protect: [.env]}
hats:
  builder: {triggers: [go, more], publishes: [more, built, blocked], instructions: Build.}
  commit: {triggers: [built], run: {command: ralph tools commit -m task, ok: LOOP_COMPLETE}}
  aside: {triggers: [blocked], run: {command: ralph tools set-aside, ok: LOOP_COMPLETE}}
-- .gitignore --
.env
-- .env --
KEY=hunter2
-- app --
1
2
3
-- notes --
old
-- ../bin/agent --
#!/bin/sh
echo >>$HOME/calls
. $HOME/turn-$(grep -c '' $HOME/calls)
-- ../bin/edit --
#!/bin/sh
sed "$1" app >$HOME/edited; cat $HOME/edited >app
-- ../bin/linger --
#!/bin/sh
touch $HOME/lingering
until [ -e $HOME/released ]; do sleep 0.05; done
`

type task struct{ *scenario.Project }

func newTask(t *testing.T, turns ...string) task {
	t.Parallel()
	archive := oneTask
	for i, turn := range turns {
		archive += "-- ../turn-" + string(rune('1'+i)) + " --\nexec >/dev/null 2>&1\n" + turn + "\n"
	}
	return task{scenario.NewProject(t, archive, scenario.FirstCommit)}
}

// kill starts the run, and kills ralph alone once something lingers.
func (p task) kill() {
	cmd, _ := p.Start("run -p work")
	p.Await("test -e ../lingering")
	p.Check(cmd.Process.Kill())
	_ = cmd.Wait()
	// Files are dated in ticks of the clock.
	p.Await("test -e .git/ralph/runs/*/killed && touch ../now && find ../now -newer .git/ralph/runs/*/killed | grep -q .")
}

// release lets the survivor finish, and waits until it is gone.
func (p task) release() {
	p.Sh("touch ../released")
	p.Await("test -e .git/ralph/runs/*/gone && touch ../now && find ../now -newer .git/ralph/runs/*/gone | grep -q .")
}

// prints compares a script's output, word by word.
func (p task) prints(script, want string) {
	p.Helper()
	if got := strings.Join(strings.Fields(p.Sh(script)), " "); got != want {
		p.Errorf("%s\n got: %s\nwant: %s", script, got, want)
	}
}

func (p task) lacks(text, unwanted string) {
	p.Helper()
	if strings.Contains(text, unwanted) {
		p.Errorf("%q in:\n%s", unwanted, text)
	}
}

const (
	committed = "git show --format= --name-only"
	yours     = "$(git for-each-ref --format='%(refname)' refs/ralph/yours)"
)

func TestASetAsideKeepsWhatWasCommittedAfterAKill(t *testing.T) {
	p := newTask(t, "edit s/1/agent/; git commit -qam early; linger; echo x >late; git add late; git commit -qm late", "ralph emit blocked")
	p.kill()
	p.release()
	p.Sh("edit s/3/hotfix/; echo x >fix; git add fix; git commit -qam hotfix; ralph run --continue")
	p.prints("git status --porcelain; cat app; git ls-files fix late", "1 2 hotfix fix")
}

func TestACommitMadeBesideASurvivorIsNeverUndone(t *testing.T) {
	p := newTask(t, "edit s/1/agent/; git commit -qam early; linger", "ralph emit blocked")
	p.kill()
	p.Contains(p.Sh("echo x >fix; git add fix; git commit -qm hotfix; ralph run --continue"), "cannot tell who changed fix ")
	p.prints("git status --porcelain; cat app; git ls-files fix", "1 2 3 fix")
}

func TestAFileMadeAfterAKillIsNotCommitted(t *testing.T) {
	p := newTask(t, "echo x >early; linger; echo x >late", "ralph emit built")
	p.kill()
	p.release()
	p.Contains(p.Sh("echo x >mine; echo KEY=new >.env; rm notes; ralph run --continue"),
		"neither committed nor set aside: mine, notes", "cannot tell who changed late ")
	p.prints(committed+"; git status --porcelain; cat .env", "early late D notes ?? mine KEY=new")
}

func TestWhatChangesBesideASurvivorIsNamed(t *testing.T) {
	p := newTask(t, "echo x >early; linger", "ralph emit built")
	p.kill()
	p.Contains(p.Sh("echo x >whose; ralph run --continue"), "cannot tell who changed whose after")
}

func TestAKillWithNoWitnessNamesItsGuesses(t *testing.T) {
	p := newTask(t, "linger; echo x >late", "ralph emit built")
	p.kill()
	p.release()
	p.Contains(p.Sh("(cd .git/ralph/runs/*; rm killed gone); ralph run --continue"), "cannot tell who changed late after")
	p.prints(committed, "late")
}

func TestACopyOfAKilledRunKeepsTheTurnsWork(t *testing.T) {
	p := newTask(t, "echo x >early; linger", "ralph emit built")
	p.kill()
	p.release()
	p.Contains(p.Sh("cp -pR . ../copy; cd ../copy; ralph run --continue"), "cannot tell who changed early after")
	p.prints("cd ../copy; "+committed, "early")
}

func TestASetAsideKeepsWhatWasEditedDuringAStop(t *testing.T) {
	for name, c := range map[string]struct{ user, want, said string }{
		"another line":  {"edit s/3/mine/", "1 2 mine M app", "neither committed nor set aside: app"},
		"the same line": {"edit s/agent/both/", "both 2 3 M app", "cannot be parted from the attempt's: app"},
		"committed":     {"edit s/3/mine/; git commit -qam mine", "agent 2 mine", "put back 1 file"},
		"nothing":       {"true", "1 2 3", "put back 2 files"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTask(t, "edit s/1/agent/; ralph emit more", "echo x >new; ralph emit blocked")
			p.Exits(2, "ralph run -p work --max-iterations 1")
			p.Contains(p.Sh(c.user+"; ralph run --continue --max-iterations 2; ralph events --format json"), c.said)
			p.prints("cat app; git status --porcelain", c.want)
		})
	}
}

const (
	dirty = "edit s/3/staged/; git add app; edit s/2/mine/; echo idea >draft; rm notes; "
	wipe  = "git reset --hard; git clean -fd; "
)

func TestWipedWorkIsPutBack(t *testing.T) {
	p := newTask(t, wipe+"echo x >new; ralph emit built")
	p.Contains(p.Sh(dirty+"ralph run -p work"), "builder wiped your uncommitted work in app, draft, notes; it is put back")
	p.prints(committed+"; cat app draft; git status --porcelain", "new 1 mine staged idea M app D notes ?? draft")
	p.prints("ralph clean --all --force >../out; git gc -q --prune=now; git show "+yours+"^:app", "1 2 staged")
}

func TestWorkThatIsNotPutBackIsNamedWithItsRef(t *testing.T) {
	for name, turns := range map[string][]string{
		"wiped twice": {wipe + "ralph emit more", wipe + "ralph emit built"},
		"overwritten": {wipe + "edit s/1/agent/; git commit -qam agent; ralph emit built"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTask(t, turns...)
			out := p.Sh(dirty + "ralph run -p work")
			p.Contains(out, "removed or overwrote your uncommitted work in app", "git restore --source "+strings.TrimSpace(p.Sh("echo "+yours)))
			p.Sh("ralph clean --all; git gc -q --prune=now")
			p.prints("git show "+yours+":app", "1 mine staged")
		})
	}
}

func TestWorkThatAnAgentKeepsIsNoLoss(t *testing.T) {
	for name, turn := range map[string]string{
		"edited":    "edit s/1/agent/; echo more >>draft",
		"committed": "edit s/1/agent/; git add -A; git commit -qm all",
		"moved":     "mv draft plan",
	} {
		t.Run(name, func(t *testing.T) {
			p := newTask(t, turn+"; ralph emit more")
			p.lacks(p.Exits(2, dirty+"ralph run -p work --max-iterations 1"), "your uncommitted work")
			p.prints("echo "+yours, "")
		})
	}
}

func TestCleanKeepsWhatAKilledTurnWiped(t *testing.T) {
	for turn, runs := range map[string]string{wipe: "1", "echo x >new; ": "0"} {
		t.Run(turn, func(t *testing.T) {
			p := newTask(t, turn+"linger")
			p.Sh(dirty)
			p.kill()
			p.release()
			p.prints("ralph clean --all >../out; git for-each-ref 'refs/ralph/*/snapshots' | wc -l", runs)
		})
	}
}

func TestAKillJustAfterACommitMakesNoSecond(t *testing.T) {
	for name, meanwhile := range map[string]func(task){
		"it finishes":      task.release,
		"it is ended":      func(task) {},
		"the user commits": func(p task) { p.Sh("echo x >fix; git add fix; git -c core.hooksPath=none commit -qm hotfix fix") },
	} {
		t.Run(name, func(t *testing.T) {
			p := newTask(t, "edit s/1/agent/; echo x >new; ralph emit built")
			// Each try writes something new, as a note of progress does.
			p.Sh("sed 's/ralph tools commit/echo try >>notes; & --add notes/' ralph.yml >../edited; cp ../edited ralph.yml; git commit -qam first --amend")
			p.Sh("mkdir -p .git/hooks; cp ../bin/linger .git/hooks/post-commit")
			p.kill()
			meanwhile(p)
			p.Sh("rm .git/hooks/post-commit; ralph run --continue")
			p.prints("git log --format=%s | grep -v hotfix; git status --porcelain", "task first M notes")
		})
	}
}

func TestAnIgnoredFileStaysOutOfGit(t *testing.T) {
	p := newTask(t, "echo KEY=stolen >.env; ralph emit more", "echo dist >.gitignore; ralph emit more", "edit s/1/agent/; ralph emit built")
	p.Contains(p.Sh("echo '*.key' >>.gitignore; git commit -qam keys; echo hunter3 >my.key; ralph run -p work"), ".env (protected); the change is undone")
	p.prints("cat .env; "+committed, "KEY=hunter2 .gitignore app")
	p.Sh("git gc -q --prune=now; echo KEY=later >.env; ralph rewind 0 --yes")
	p.prints("cat .env my.key .git/ralph-moved-*/.env | sort", "KEY=hunter2 KEY=later KEY=stolen hunter3")
	objects := p.Sh("git cat-file --batch-all-objects --batch")
	for _, secret := range []string{"KEY=", "hunter3", strings.TrimSpace(p.Sh("git hash-object .env"))} {
		if strings.Contains(objects, secret) {
			t.Errorf("git's objects hold %s", secret)
		}
	}
}

func TestWhatACheckSawOutlivesGC(t *testing.T) {
	p := newTask(t, "echo x >new; ralph emit built")
	p.Sh("sed 's/tools commit -m task/tools verify true/' ralph.yml >../edited; cp ../edited ralph.yml; ralph run -p work; git gc -q --prune=now")
	p.prints(`git show $(cat .git/ralph/runs/*/jobs/0002.*stdout | grep -o '[0-9a-f]\{40\}'):new`, "x")
}

const (
	database = "head -c 9000000 /dev/urandom >dev.db; cp dev.db ../original; "
	touch    = "echo x >>dev.db; ralph emit more"
)

func TestALargeFileIsStoredOnce(t *testing.T) {
	p := newTask(t, touch, touch, touch, "rm dev.db; ralph emit blocked")
	out := p.Sh(database + "ralph run -p work")
	if notice := "too large for snapshots (over 8 MiB)"; strings.Count(out, notice) != 1 {
		t.Errorf("not one %q in:\n%s", notice, out)
	}
	p.prints("cmp dev.db ../original; find .git -size +2000 | wc -l", "1")
}

func TestALargeFileIsNeverLost(t *testing.T) {
	t.Run("set aside", func(t *testing.T) {
		p := newTask(t, database+"ralph emit blocked")
		p.Sh("ralph run -p work; test ! -e dev.db; cmp .git/ralph-moved-*/dev.db ../original")
	})
	t.Run("rewound", func(t *testing.T) {
		p := newTask(t, touch, touch)
		p.Exits(2, database+"ralph run -p work --max-iterations 2")
		p.Contains(p.Sh("cp dev.db ../latest; ralph rewind 1 --yes; cmp dev.db ../latest"), "dev.db")
		p.Sh("ralph rewind 0 --yes; cmp dev.db ../original; cmp .git/ralph-moved-*/dev.db ../latest")
	})
	t.Run("a rewind taken back", func(t *testing.T) {
		p := newTask(t, "edit s/1/agent/; ralph emit more")
		p.Exits(2, database+"ralph run -p work --max-iterations 1")
		p.Sh("ralph rewind 0 --yes; git restore --source $(git for-each-ref --format='%(refname)' 'refs/ralph/*/rewind-1') .")
		p.prints("cmp dev.db ../original; cat .env app", "KEY=hunter2 agent 2 3")
	})
	t.Run("wiped twice", func(t *testing.T) {
		p := newTask(t, wipe+"ralph emit more", wipe+"ralph emit built")
		p.Sh(database + "ralph run -p work; ralph clean --all; git restore --source " + yours + " dev.db; cmp dev.db ../original")
	})
	t.Run("committed", func(t *testing.T) {
		p := newTask(t, database+"git add dev.db; git commit -qm data; ralph emit more", touch)
		p.Exits(2, "ralph run -p work --max-iterations 2")
		p.Sh("ralph rewind 1 --yes; cmp dev.db ../original")
	})
}

func TestANameThatIsNotUTF8IsCommitted(t *testing.T) {
	p := newTask(t, `echo x >"$(printf 'caf\351')"; ralph emit more`, "ralph emit built")
	if p.Command(`echo x >"$(printf 'th\351')"`).Run() != nil {
		t.Skip("this file system takes only UTF-8 names")
	}
	p.Exits(2, "ralph run -p work --max-iterations 1")
	p.Sh("ralph run --continue --max-iterations 2")
	p.prints(committed+"; git status --porcelain", `"caf\351" ?? "th\351"`)
}

func TestWhoChangedBranchAfterAKill(t *testing.T) {
	t.Parallel()
	for who, c := range map[string]struct{ command, user, want string }{
		"the command": {"linger; git switch -C feature", "true", "feature"},
		"the user":    {"linger; git status", "git switch -qc mine; git commit -qm mine --allow-empty", "work"},
	} {
		t.Run(who, func(t *testing.T) {
			p := newTask(t)
			p.Sh("git switch -qc work; echo 'event_loop: {starting_event: go}\nhats: {mover: {triggers: [go], run: {command: \"" +
				"test -e ../released || { " + c.command + " >/dev/null 2>&1; }\", ok: LOOP_COMPLETE}}}' >ralph.yml")
			p.kill()
			p.release()
			p.Sh(c.user + "; ralph run --continue")
			p.prints("git branch --show-current", c.want)
		})
	}
}
