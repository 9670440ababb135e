package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// copyWorkflow touches one file just before its item's worktree is made, and one as the first thing there.
const copyWorkflow = `version: 1
event_loop: {starting_event: start}
hats:
  begin:
    triggers: [start]
    run: {command: touch "$HOME/began", ok: begun}
  items:
    triggers: [begun]
    for_each: {items: "[1]", start: item.start, ok: [item.done], done: LOOP_COMPLETE, isolate: true}
  worker:
    triggers: [item.start]
    run: {command: touch "$HOME/ready"; test -f node_modules/999/lib/29999.js, ok: item.done}
`

// workingCopy has both sides remove what they made, outside the time that counts.
func workingCopy(l *lab) ([]figure, error) {
	err := errors.Join(l.write("copy.yml", copyWorkflow), l.write(".gitignore", "node_modules/\n"))
	for i := 0; i < 30_000 && err == nil; i++ {
		err = l.write(fmt.Sprintf("node_modules/%d/lib/%d.js", i/30, i), strings.Repeat("// code\n", 250))
	}
	if err := errors.Join(err, l.repository(10_000)); err != nil {
		return nil, err
	}
	cp := "cp -a --reflink=auto"
	if runtime.GOOS == "darwin" {
		cp = "cp -ac"
	}
	floor := `touch ../began; git worktree add -q --detach ../floor; ` + cp + ` node_modules ../floor; touch ../ready; git worktree remove -f ../floor`
	got, err := interleave(l.rounds, l.untilReady(l.ralph, "run", "-H", "copy.yml", "-P", "PROMPT.md"), l.untilReady("sh", "-ec", floor))
	if err != nil {
		return nil, err
	}
	return []figure{ratio("A copy of 10,000 files and 30,000 in node_modules", got[0].wall, got[1].wall, 1.5)}, nil
}

// untilReady times a command from its touching `began` to its touching `ready`.
func (l *lab) untilReady(argv ...string) side {
	return func() (sample, error) {
		_, err := l.timed(0, argv...)
		began, beganErr := os.Stat(filepath.Join(l.work, "../began"))
		ready, readyErr := os.Stat(filepath.Join(l.work, "../ready"))
		if err := errors.Join(err, beganErr, readyErr); err != nil {
			return sample{}, err
		}
		return sample{wall: ready.ModTime().Sub(began.ModTime())}, nil
	}
}
