package git

import (
	"time"

	"golang.org/x/sys/unix"
)

// A stamp is what lstat says of a path. While it stays the same, so does the
// content. The zero stamp is a path that is not there.
type stamp struct {
	modified, changed, size int64
	inode                   uint64
	mode                    uint32
}

func stampOf(path string) (stamp, error) { return stampAt(unix.AT_FDCWD, path) }

// stampAt takes a path from an open folder, which spares the system the walk to that folder.
func stampAt(folder int, path string) (stamp, error) {
	var st unix.Stat_t
	if err := unix.Fstatat(folder, path, &st, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return stamp{}, err
	}
	return stamp{st.Mtim.Nano(), st.Ctim.Nano(), st.Size, st.Ino, uint32(st.Mode)}, nil //nolint:unconvert // Mode is narrower on macOS.
}

func (s stamp) is(kind uint32) bool { return s.mode&unix.S_IFMT == kind }

// trusted returns the stamp to compare with next time. A file system's clock
// moves in ticks, and a second write in the same tick leaves the same stamp:
// so a young stamp is exchanged for one that equals no other.
func (s stamp) trusted(taken time.Time) stamp {
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if s.changed > taken.Add(-tick).UnixNano() {
		return stamp{size: -1}
	}
	return s
}

// reachable reports whether only real folders lead to path, and no symlink
// that could take a read or a write out of the tree.
func (r *Repo) reachable(path string) bool {
	for dir := parent(path); dir != ""; dir = parent(dir) {
		if s, _ := stampOf(r.abs(dir)); !s.is(unix.S_IFDIR) {
			return false
		}
	}
	return true
}
