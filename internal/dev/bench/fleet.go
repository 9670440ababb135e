package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/ralph/ralph/internal/dev/temporaltest"
)

// fourWorkers has agents that only wait, for 15 s. It takes one round, since that lasts minutes.
func fourWorkers(l *lab) ([]figure, error) {
	if err := errors.Join(l.specs(8), l.agent(`sleep 15; echo done >work; ralph emit LOOP_COMPLETE >&2`), l.repository(100)); err != nil {
		return nil, err
	}
	server, err := temporaltest.Start(filepath.Dir(l.work))
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	one, oneErr := l.queueOn(server, 1)
	four, fourErr := l.queueOn(server, 4)
	f := ratio("8 entries of 15 s on 4 workers, beside 1", four.wall, one.wall, 1/3.5)
	f.format = "%.3f×"
	return []figure{f}, errors.Join(oneErr, fourErr)
}

// jobOnAWorker counts the submission and the way home as part of the jobs' cost.
func jobOnAWorker(l *lab) ([]figure, error) {
	const turns = 50
	work := fmt.Sprintf(`echo $RALPH_ITERATION >work; test $RALPH_ITERATION -lt %d || ralph emit LOOP_COMPLETE >&2`, turns)
	if err := errors.Join(l.specs(1), l.agent(work), l.repository(100)); err != nil {
		return nil, err
	}
	server, err := temporaltest.Start(filepath.Dir(l.work))
	if err != nil {
		return nil, err
	}
	defer server.Kill()
	got, err := interleave(l.rounds, func() (sample, error) { return l.queueOn(server, 1) }, func() (sample, error) { return l.queueOn(server, 0) })
	if err != nil {
		return nil, err
	}
	return []figure{within("What a job costs more on a worker, of 50", (got[0].wall-got[1].wall)/turns, 500*time.Millisecond)}, nil
}

// queueOn times the specs' queue in a new clone, on so many workers or with 0 in that clone.
func (l *lab) queueOn(server *temporaltest.Server, workers int) (sample, error) {
	clone := *l
	clone.work = fmt.Sprint(l.work, time.Now().UnixNano())
	state := clone.work + ".git"
	if _, err := l.timed(0, "sh", "-ec", `git init -q --bare "$0.git"; git clone -q . "$0"; cd "$0"; "$1" queue add specs/*`, clone.work, l.ralph); err != nil {
		return sample{}, err
	} else if workers == 0 {
		return clone.timed(0, l.ralph, "queue", "run")
	}
	for range workers {
		worker := l.command(l.ralph+"-worker", "--temporal", server.Address, "--allow-remote", state)
		if err := worker.Start(); err != nil {
			return sample{}, err
		}
		defer end(worker)
	}
	return clone.timed(0, l.ralph, "queue", "run", "--temporal", server.Address, "--state-remote", state)
}

func end(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
