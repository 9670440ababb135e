package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A sample is what one command took: wall time, the processor time of all its
// processes, and the most memory that any of them held.
type sample struct {
	wall, processor time.Duration
	mib             float64
}

// A side is one of the things that are compared.
type side func() (sample, error)

// interleave takes the sides in turn, so that a busy moment falls on all of
// them, and returns the median of each.
func interleave(rounds int, sides ...side) ([]sample, error) {
	taken := make([][]sample, len(sides))
	for range rounds {
		for i, take := range sides {
			s, err := take()
			if err != nil {
				return nil, err
			}
			taken[i] = append(taken[i], s)
		}
	}
	medians := make([]sample, len(sides))
	for i, samples := range taken {
		medians[i] = medianSample(samples)
	}
	return medians, nil
}

func medianSample(samples []sample) sample {
	var walls, processors []time.Duration
	var mibs []float64
	for _, s := range samples {
		walls, processors, mibs = append(walls, s.wall), append(processors, s.processor), append(mibs, s.mib)
	}
	return sample{median(walls), median(processors), median(mibs)}
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func ratio(work string, ours, floor time.Duration, target float64) figure {
	return figure{work, brief(ours), brief(floor), float64(ours) / float64(floor), target, "%.2fx"}
}

func memoryRatio(ours, floor sample, target float64) figure {
	mib := func(s sample) string { return fmt.Sprintf("%.1f MiB", s.mib) }
	return figure{"  memory", mib(ours), mib(floor), ours.mib / floor.mib, target, "%.2fx"}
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
