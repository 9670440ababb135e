package statcache

import (
	"time"

	"golang.org/x/sys/unix"
)

// A Stamp is what lstat says of a path. While it stays the same, so does the
// content. The zero Stamp is a path that is not there.
type Stamp struct {
	Modified, Changed, Size int64
	Inode                   uint64
	Mode                    uint32
}

var tooYoung = Stamp{Size: -1}

// Stat returns the stamp of a path.
func Stat(path string) (Stamp, error) { return StatAt(unix.AT_FDCWD, path) }

// StatAt takes a path from an open folder, which spares the system the walk to that folder.
func StatAt(folder int, path string) (Stamp, error) {
	var st unix.Stat_t
	if err := unix.Fstatat(folder, path, &st, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return Stamp{}, err
	}
	return Stamp{st.Mtim.Nano(), st.Ctim.Nano(), st.Size, st.Ino, uint32(st.Mode)}, nil //nolint:unconvert // Mode is narrower on macOS.
}

// Is tells the kind of file, such as unix.S_IFDIR.
func (s Stamp) Is(kind uint32) bool { return s.Mode&unix.S_IFMT == kind }

// Trusted returns the stamp to compare with next time. A file system's clock
// moves in ticks, and a second write in the same tick leaves the same stamp:
// so a young stamp is exchanged for one that equals no other.
func (s Stamp) Trusted(taken time.Time) Stamp {
	tick := 50 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if s.Changed > taken.Add(-tick).UnixNano() {
		return tooYoung
	}
	return s
}
