package workcopy

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

const realProject = `printf '%s\n' node_modules/ '.env*' vendor/ build/ '*.db' '*.log' .ralph/ '*.egg-info' >.gitignore
put src/main; put web/index; put build/tracked; git add -f build/tracked; commit first
for file in .env .env.test web/.env node_modules/a/i node_modules/.cache/c web/node_modules/b/i vendor/v only/node_modules/c/i \
	build/out build/gen/a.h build/gen/a.o dev.db run.log .ralph/PROMPT.md .ralph/agent/scratchpad.md loose; do put $file; done
put env/pyvenv.cfg; put env/.gitignore '*'
`

const ignoredFiles = `echo $(git ls-files --others --ignored --exclude-standard)`

func TestWhichIgnoredFilesACopyGets(t *testing.T) {
	const (
		envFiles = ".env .env.test "
		rest     = "env/.gitignore env/pyvenv.cfg node_modules/.cache/c node_modules/a/i only/node_modules/c/i vendor/v web/.env web/node_modules/b/i"
	)
	without := func(path string) string { return strings.Replace(rest, path+" ", "", 1) }
	for name, c := range map[string]struct {
		include, want  string
		setting, globs []string
		noSecrets, all bool
	}{
		"no settings":         {want: envFiles + rest},
		"a file":              {setting: []string{"*.db"}, want: envFiles + "dev.db " + rest},
		"part of a folder":    {setting: []string{"build/gen/*.h"}, want: envFiles + "build/gen/a.h " + rest},
		"an exception":        {setting: []string{"!.env*", "!node_modules/.cache"}, want: without("node_modules/.cache/c")},
		"an item's globs":     {globs: []string{".ralph/**"}, want: envFiles + ".ralph/PROMPT.md " + rest},
		"the include file":    {include: "# Comment\r\n*.h\r\n/dev.db\r\nloose", want: envFiles + "build/gen/a.h dev.db " + rest},
		"an included folder":  {include: "build/out\nbuild/gen/*\n!*.o", want: envFiles + "build/gen/a.h build/out " + rest},
		"no secrets":          {noSecrets: true, include: ".env", setting: []string{"web"}, want: without("web/.env")},
		"all that is ignored": {all: true, want: envFiles + "build/gen/a.h build/gen/a.o build/out dev.db " + strings.Replace(rest, "vendor", "run.log vendor", 1)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := project(t, realProject)
			if c.include != "" {
				testkit.Write(t, m.abs(IncludeFile), c.include, 0o644)
			}
			m.Settings.Copy, m.NoSecrets, m.AllIgnored = c.setting, c.noSecrets, c.all
			top := open(t, m, "a", c.globs...)
			equal(t, sh(t, top, ignoredFiles+`; git status --short`), c.want)
		})
	}
}

func TestACopyKnowsTaskMastersTag(t *testing.T) {
	m := project(t, `echo state.json >.gitignore; put .taskmaster/tasks/tasks.json; commit first; put .taskmaster/state.json; put state.json`)
	equal(t, sh(t, open(t, m, "a"), ignoredFiles), ".taskmaster/state.json")
}

func TestLeftOutNamesWhatASettingCouldAdd(t *testing.T) {
	m := project(t, realProject)
	equal(t, strings.Join(testkit.Must(m.LeftOut([]string{"run.log"})), " "), "build/gen build/out dev.db")
}

func TestNoWriteInACopyReachesTheCheckout(t *testing.T) {
	m := project(t, `printf '%s\n' node_modules .env .venv >.gitignore; put packages/lib/i mine; put settings mine; put web/x; commit first
		put ../secrets mine; ln -s ../secrets .env; ln -s ../settings web/.env
		put ../shared-env/pyvenv.cfg mine; ln -s "$(dirname "$PWD")/shared-env" .venv
		put node_modules/a/i mine; ln node_modules/a/i ../store; mkfifo node_modules/pipe
		ln -s ../packages/lib node_modules/relative; ln -s "$PWD/packages/lib" node_modules/absolute
		ln -s app ../alias; ln -s "$(dirname "$PWD")/alias/packages/lib" node_modules/aliased
		put ../tool outside; ln -s ../../tool node_modules/tool; mkdir node_modules/locked; put node_modules/locked/i; chmod 500 node_modules/locked`)
	t.Cleanup(func() { _ = files.RemoveTree(m.From.Top) })
	const written = ".env web/.env .venv/pyvenv.cfg node_modules/a/i node_modules/relative/i node_modules/absolute/i node_modules/aliased/i"
	top := open(t, m, "a")
	equal(t, sh(t, top, `sort -u `+written+` node_modules/tool; for file in `+written+`; do echo theirs >$file; done; git status --short`),
		"mine\noutside\n M packages/lib/i\n M settings")
	equal(t, sh(t, m.From.Top, `sort -u `+written+` ../store`), "mine")
}

func TestPathsInLaunchersAndEnvFilesFollowTheCopy(t *testing.T) {
	m := project(t, `printf '%s\n' node_modules .env >.gitignore; commit first
		put .env "DB=sqlite:///$PWD/dev.db ROOT='$PWD' OTHER=${PWD}2:/mnt$PWD"
		put node_modules/.bin/shim "NODE_PATH=$PWD/node_modules/.pnpm:$PWD/x"; chmod +x node_modules/.bin/shim
		printf '\0%s' "$PWD" >node_modules/.bin/binary; touch -t 200102030405 node_modules/.bin/binary`)
	top, from := open(t, m, "a"), m.From.Top
	equal(t, sh(t, top, `test -x node_modules/.bin/shim; cat .env node_modules/.bin/shim node_modules/.bin/binary; test .env -nt node_modules/.bin/binary`),
		"DB=sqlite:///"+top+"/dev.db ROOT='"+top+"' OTHER="+from+"2:/mnt"+from+"\nNODE_PATH="+top+"/node_modules/.pnpm:"+top+"/x\n\x00"+from)
}

func TestIgnoredFilesStayOutOfGitThoughTheirRuleIsNotCommitted(t *testing.T) {
	m := project(t, `put a; commit first; printf '%s\n' .env node_modules/ >.gitignore; put .env secret; put 'we[i]rd dir/node_modules/i' secret`)
	top := open(t, m, "a")
	sh(t, top, `test -f .env; put b; commit all; put c`)
	testkit.Must(Remove(m.From, "a", git.RemoveOptions{Force: true, Ref: "refs/ralph/saved"}))
	equal(t, sh(t, m.From.Top, `git cat-file --batch-all-objects --batch | grep -ac secret || true; git ls-tree --name-only refs/ralph/saved`), "0\na\nb\nc")
}

func TestIgnoredHooksRunInACopy(t *testing.T) {
	for _, dir := range []string{".husky/_", "tools/generated"} {
		m := project(t, `put .husky/pre-commit 'echo "hook in ${PWD##*/}"; exit 1'; commit first; git config core.hooksPath `+dir+`
			put `+dir+`/.gitignore '*'; printf '#!/bin/sh\nsh .husky/pre-commit\n' >`+dir+`/pre-commit; chmod +x `+dir+`/pre-commit`)
		equal(t, sh(t, open(t, m, "a"), `! commit refused; git log --format=%s`), "hook in a\nfirst")
	}
}

func TestSetupPreparesEachCopy(t *testing.T) {
	m := project(t, `put lock old; put .gitignore .env; commit first; put .env`)
	m.Settings.Setup = `test -f .env; test -d "$RALPH_CHECKOUT/.git"; echo $RALPH_SLOT >made; echo new >lock`
	top := open(t, m, "a")
	equal(t, sh(t, top, `cat made; put work; commit all`), "1")
	merged, err := m.Merge(t.Context(), "a", func(dir string) error {
		equal(t, sh(t, dir, `cat made`), "2")
		return nil
	})
	testkit.Check(t, err)
	equal(t, strings.Join(merged.Paths, " "), "work")
}

func TestAFailedSetupLeavesNothing(t *testing.T) {
	m := project(t, `commit first`)
	m.Settings.Setup = `echo no network; exit 3`
	_, err := m.Open(t.Context(), "a", "a", nil)
	fails(t, err, "worktree.setup (`echo no network; exit 3`) exited 3\nno network")
	_, err = m.Throwaway(t.Context(), "HEAD")
	fails(t, err, "no network")
	equal(t, sh(t, m.From.Top, litter), "")
}

func TestAThrowawayCopyOfACommitOrATree(t *testing.T) {
	m := project(t, `put .gitignore node_modules; put f one; commit one; put f two; commit two; put f three; git add f; put node_modules/i dep`)
	for rev, want := range map[string]string{"HEAD~": "one\ndep", sh(t, m.From.Top, `git write-tree`): "three\ndep"} {
		scratch, err := m.Throwaway(t.Context(), rev)
		testkit.Check(t, err)
		testkit.Check(t, m.From.Sweep())
		equal(t, sh(t, scratch.Workspace(), `cat f node_modules/i`), want)
		testkit.Check(t, scratch.Close())
	}
	_, err := m.Throwaway(t.Context(), "nothing")
	fails(t, err, `"nothing" is no commit or tree`)
	equal(t, sh(t, m.From.Top, litter+`; git status --short`), "M  f")
}

func TestSlotsAreSmallAndDistinct(t *testing.T) {
	m := project(t, `commit first`)
	const slot = `printf $RALPH_SLOT`
	a, b := open(t, m, "a"), open(t, m, "b")
	inner := open(t, Maker{From: testkit.Must(git.Open(b))}, "inner")
	equal(t, sh(t, m.From.Top, slot, SlotVar+"=7")+sh(t, a, slot)+sh(t, b, slot)+sh(t, inner, slot), "0123")
	equal(t, filepath.Dir(inner), filepath.Dir(b))
	testkit.Must(Remove(m.From, "a", git.RemoveOptions{}))
	equal(t, sh(t, open(t, m, "c"), slot)+sh(t, open(t, m, "b"), slot), "12")
}
