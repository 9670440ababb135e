package main

import (
	"errors"
	"fmt"
	"time"
)

// queueOfTwelve gives each round a clone of its own, so that none finds the last one's branches.
func queueOfTwelve(l *lab) ([]figure, error) {
	err := errors.Join(l.specs(12), l.agent(`sleep 2; echo done >work; ralph emit LOOP_COMPLETE >&2`), l.repository(100))
	if err != nil {
		return nil, err
	}
	origin, round := l.work, 0
	got, err := interleave(l.rounds, func() (sample, error) {
		round++
		clone := *l
		clone.work = fmt.Sprint(origin, round)
		if _, err := l.timed(0, "sh", "-ec", `git clone -q . "$0"; cd "$0"; "$1" queue add specs/*`, clone.work, l.ralph); err != nil {
			return sample{}, err
		}
		return clone.timed(0, l.ralph, "queue", "run", "--jobs", "3")
	})
	if err != nil {
		return nil, err
	}
	return []figure{ratio("A queue of 12 entries of 2 s, 3 at once", got[0].wall, 8*time.Second, 1.2)}, nil
}

func longQueue(l *lab) ([]figure, error) {
	if err := errors.Join(l.specs(1000), l.repository(100)); err != nil {
		return nil, err
	}
	if _, err := l.timed(0, "sh", "-ec", `"$0" queue add specs/* --stack`, l.ralph); err != nil {
		return nil, err
	}
	got, err := interleave(l.rounds, func() (sample, error) { return l.timed(0, l.ralph, "queue", "list") })
	if err != nil {
		return nil, err
	}
	return []figure{within("`ralph queue list` of 1,000 entries", got[0].wall, 100*time.Millisecond)}, nil
}

func (l *lab) specs(count int) (err error) {
	for i := range count {
		err = errors.Join(err, l.write(fmt.Sprintf("specs/part-%d.md", i), fmt.Sprintf("Build part %d.\n", i)))
	}
	return err
}
