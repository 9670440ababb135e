// Package lazy puts off compiling a regular expression until it is first used.
// Compiling them all at start-up would make every `ralph emit` a third slower.
package lazy

import (
	"regexp"
	"sync"
)

// Compile is [regexp.MustCompile] inside [sync.OnceValue].
func Compile(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
