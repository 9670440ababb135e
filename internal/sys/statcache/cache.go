// Package statcache tells from lstat alone that a file has not changed, and
// lets one process use the hashes that another has made.
package statcache

import (
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/ralph/ralph/internal/sys/files"
)

const (
	// openingCost is what opening a file costs, in bytes read and hashed.
	openingCost = 4 << 10
	// worthSaving is the least reading that a new copy on disk must spare the next pass.
	worthSaving = 1 << 20
)

// A Blob is how git names a file's content.
type Blob struct{ Mode, ID string }

// A Cache serves one pass over a tree. It knows a file by its path and stamp
// together, so a cache that is old, lost or damaged costs only time. Get and
// Put are safe for concurrent use.
type Cache struct {
	file string
	old  map[string]Blob

	mu sync.Mutex
	// met holds this pass's records: a key, a mode and an id, each before a NUL.
	met    []byte
	cost   int64
	closed bool
}

func key(path string, s Stamp) string {
	return fmt.Sprintf("%x %x %x %x %x %s", s.Modified, s.Changed, s.Size, s.Inode, s.Mode, path)
}

func header(records []byte) string { return fmt.Sprintf("v1 %08x", crc32.ChecksumIEEE(records)) }

// Open begins a pass, with what the last one saved in file.
func Open(file string) *Cache {
	c := &Cache{file: file, old: map[string]Blob{}}
	raw, _ := os.ReadFile(file)
	if first, records, _ := strings.Cut(string(raw), "\n"); first == header([]byte(records)) {
		fields := strings.Split(records, "\x00")
		for record := range slices.Chunk(fields[:len(fields)/3*3], 3) {
			c.old[record[0]] = Blob{record[1], record[2]}
		}
	}
	return c
}

// Get returns a file's blob, if its stamp is still the same.
func (c *Cache) Get(path string, now Stamp) (Blob, bool) {
	name := key(path, now)
	blob, ok := c.old[name]
	if ok {
		c.keep(name, blob, 0)
	}
	return blob, ok
}

// Put notes a file that had to be read. Its stamp comes from [Stamp.Trusted].
func (c *Cache) Put(path string, s Stamp, blob Blob) {
	if s != tooYoung {
		c.keep(key(path, s), blob, openingCost+s.Size)
	}
}

func (c *Cache) keep(name string, blob Blob, cost int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.met, c.cost = fmt.Appendf(c.met, "%s\x00%s\x00%s\x00", name, blob.Mode, blob.ID), c.cost+cost
	}
}

// Close ends the pass, and saves what it met if it had much to read. From then
// on the cache is empty and stays so.
func (c *Cache) Close() {
	if c.cost >= worthSaving {
		_ = files.Replace(c.file, append([]byte(header(c.met)+"\n"), c.met...), 0o600) // An agent's sandbox may forbid it.
	}
	c.old, c.met, c.cost, c.closed = nil, nil, 0, true
}
