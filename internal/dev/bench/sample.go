package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A sample is what one command took: wall time, and the most memory that any of its processes held.
type sample struct {
	wall time.Duration
	mib  float64
}

// A side is one of the things that are compared.
type side func() (sample, error)

// interleave takes the sides in turn, so that a busy moment falls on all of
// them, and returns the median of each.
func interleave(rounds int, sides ...side) ([]sample, error) {
	walls, mibs := make([][]time.Duration, len(sides)), make([][]float64, len(sides))
	for range rounds {
		for i, take := range sides {
			s, err := take()
			if err != nil {
				return nil, err
			}
			walls[i], mibs[i] = append(walls[i], s.wall), append(mibs[i], s.mib)
		}
	}
	medians := make([]sample, len(sides))
	for i := range sides {
		medians[i] = sample{median(walls[i]), median(mibs[i])}
	}
	return medians, nil
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func ratio(work string, ours, floor time.Duration, target float64) figure {
	return figure{work, brief(ours), brief(floor), float64(ours) / float64(floor), target, "%.2fx"}
}

func within(work string, took, target time.Duration) figure {
	return figure{work: work, value: took.Seconds(), target: target.Seconds(), format: "%.2f s"}
}

func brief(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}
