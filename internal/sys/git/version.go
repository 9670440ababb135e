package git

import (
	"fmt"
	"slices"
	"sync"
)

// answersEachTransaction reports that `update-ref --stdin` flushes its answers,
// as it does from 2.33.1. An older one would be waited on for ever.
var answersEachTransaction = sync.OnceValue(func() bool {
	text, _ := gitIn("", "version").line()
	version := make([]int, 3)
	_, _ = fmt.Sscanf(text, "git version %d.%d.%d", &version[0], &version[1], &version[2])
	return slices.Compare(version, []int{2, 33, 1}) >= 0
})
