package files

import (
	"fmt"

	"github.com/gofrs/flock"
)

// Lock waits until no other goroutine or process holds a lock file, which it makes if
// need be. The kernel frees it when its holder dies.
func Lock(path string) (unlock func(), _ error) {
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return func() { lock.Close() }, nil
}
