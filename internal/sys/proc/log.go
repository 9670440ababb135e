package proc

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

const (
	cutMark     = "\n[ralph: %d bytes of output were cut here]\n"
	cutMarkRoom = 64
)

// logFile stores output up to a limit. The head goes straight to disk; what
// follows is held as a tail until close. A nil logFile stores nothing.
type logFile struct {
	path     string
	file     *os.File // nil until there is something to store, or open is called
	headRoom int
	rest     tail
	err      error
}

func newLog(path string, limit int) *logFile {
	if path == "" {
		return nil
	}
	tailRoom := limit / 64
	return &logFile{path: path, headRoom: limit - tailRoom - cutMarkRoom, rest: tail{limit: tailRoom}}
}

func (l *logFile) open() error {
	if l == nil {
		return nil
	}
	if l.file == nil && l.err == nil {
		l.file, l.err = createPrivate(l.path)
	}
	return l.err
}

// createPrivate creates a file that only the user can read, and its folder if need be.
func createPrivate(path string) (*os.File, error) {
	return files.Create(path, os.O_RDWR|os.O_TRUNC|os.O_APPEND, 0o700)
}

func (l *logFile) write(p []byte) {
	if l == nil {
		return
	}
	n := min(len(p), l.headRoom)
	l.headRoom -= n
	l.store(p[:n])
	l.rest.write(p[n:])
}

func (l *logFile) store(p []byte) {
	if len(p) > 0 && l.open() == nil {
		_, l.err = l.file.Write(p)
	}
}

// close may be called twice, since both streams can share a log.
func (l *logFile) close() error {
	if l == nil {
		return nil
	} else if l.file == nil {
		return l.err
	}
	if cut := l.rest.dropped(); cut > 0 {
		l.store(fmt.Appendf(nil, cutMark, cut))
	}
	l.store(l.rest.bytes())
	err := l.file.Close()
	l.file = nil
	return cmp.Or(l.err, err)
}

// tail keeps the last bytes written to it, in at most twice its limit.
type tail struct {
	limit int
	total int64
	kept  []byte
}

func (t *tail) write(p []byte) {
	t.total += int64(len(p))
	if len(p) >= t.limit {
		t.kept, p = t.kept[:0], p[len(p)-t.limit:]
	} else if len(t.kept)+len(p) > 2*t.limit {
		t.kept = append(t.kept[:0], t.bytes()...)
	}
	t.kept = append(t.kept, p...)
}

func (t *tail) bytes() []byte { return t.kept[max(0, len(t.kept)-t.limit):] }

func (t *tail) dropped() int64 { return t.total - int64(len(t.bytes())) }

// text leaves out broken characters, such as one that the cut went through.
func (t *tail) text() string { return strings.ToValidUTF8(string(t.bytes()), "") }
