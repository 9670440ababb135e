package pace

import (
	"sync"
	"testing"
)

func TestGoNeverWaitsForEarlierWork(t *testing.T) {
	for range 3 {
		var all, ended sync.WaitGroup
		all.Add(10)
		ended.Add(10)
		for range 10 {
			Go(func() {
				defer ended.Done()
				all.Done()
				all.Wait()
			})
		}
		ended.Wait()
	}
}
