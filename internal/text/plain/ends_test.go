package plain

import (
	"fmt"
	"slices"
	"testing"
)

func TestEndsKeepsTheSameHoweverItIsWritten(t *testing.T) {
	for want, sizes := range map[string][2]int{"ab 5 hij": {2, 3}, "abcd 6 ": {4, 0}, " 8 ij": {0, 2}, "abcdefgh 0 ij": {8, 8}} {
		for chunk := 1; chunk <= 10; chunk++ {
			e := Ends{Head: sizes[0], Tail: sizes[1]}
			for piece := range slices.Chunk([]byte("abcdefghij"), chunk) {
				_, _ = e.Write(piece)
			}
			if got := fmt.Sprintf("%s %d %s", e.Start(), e.Lost(), e.End()); got != want {
				t.Errorf("in pieces of %d: got %q, want %q", chunk, got, want)
			}
		}
	}
}
