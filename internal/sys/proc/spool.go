package proc

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"
)

const (
	followEvery = 20 * time.Millisecond
	releaseStep = 8 << 20
	// spoolLimit is the most disk that a spool may take. Nothing slows a
	// child that writes to a file, as a full pipe would.
	spoolLimit = 1 << 30
)

var errFlood = errors.New("its output filled 1 GiB of disk faster than it could be read")

// spool is a nameless file that a child appends to and we read behind it,
// giving the disk back as we go.
type spool struct {
	file           *os.File
	limit          int64
	read, released int64
}

// spoolDir prefers the log's disk, since the temporary folder may be memory.
func spoolDir(spec Spec) string {
	if spec.StdoutLog == "" {
		return os.TempDir()
	}
	return filepath.Dir(spec.StdoutLog)
}

func newSpool(dir string) (*spool, error) {
	file, err := createPrivate(filepath.Join(dir, ".spool-"+newMark()))
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return &spool{file: file, limit: spoolLimit}, nil
}

// follow copies the spool to dst as it grows, and once more when done closes.
func (s *spool) follow(dst io.Writer, done <-chan struct{}) error {
	poll := time.NewTicker(followEvery)
	defer poll.Stop()
	for {
		select {
		case <-done:
			return s.catchUp(dst)
		case <-poll.C:
			if err := s.catchUp(dst); err != nil {
				return err
			}
		}
	}
}

// catchUp copies what the spool holds now.
func (s *spool) catchUp(dst io.Writer) error {
	buf := buffers.Get().(*buffer)
	defer buffers.Put(buf)
	end, err := s.size()
	for err == nil && s.read < end {
		n, readErr := s.file.ReadAt(buf[:], s.read)
		if n == 0 {
			return ignoreEOF(readErr)
		}
		_, _ = dst.Write(buf[:n])
		s.read += int64(n)
		s.release()
		_, err = s.size()
	}
	return err
}

func (s *spool) size() (int64, error) {
	info, err := s.file.Stat()
	if err != nil {
		return 0, err
	}
	if info.Size() < s.read { // "> /dev/stdout" in a script truncates it
		s.read, s.released = 0, 0
	}
	if info.Size()-s.released > s.limit {
		return 0, errFlood
	}
	return info.Size(), nil
}

func (s *spool) release() {
	if s.read-s.released >= releaseStep && punchHole(s.file, s.released, releaseStep) == nil {
		s.released += releaseStep
	}
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
