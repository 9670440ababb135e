package pace

import (
	"slices"
	"sync"
	"testing"
)

// The first round makes the goroutines, and the later ones find them idle.
func TestGoRunsEachOnceAndAllTogether(t *testing.T) {
	const jobs = 4
	for round := range 3 {
		var begun sync.WaitGroup
		begun.Add(jobs)
		done := make(chan int)
		for job := range jobs {
			Go(func() {
				begun.Done()
				begun.Wait()
				done <- job
			})
		}
		if got := slices.Sorted(slices.Values([]int{<-done, <-done, <-done, <-done})); !slices.Equal(got, []int{0, 1, 2, 3}) {
			t.Errorf("round %d ran %v", round, got)
		}
	}
}
