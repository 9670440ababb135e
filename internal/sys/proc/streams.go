package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/pace"
)

// pipeCapacity is the most that a pipe can hold, short of a privileged request.
const pipeCapacity = 1 << 20

type buffer [64 << 10]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// streams connects a child's stdin, stdout and stderr. os/exec is given only
// files, so that its Wait never waits for a pipe.
type streams struct {
	childEnds []*os.File // closed once the child has its copies
	ourEnds   []*os.File
	copiers   []func() // run from the child's start
	hurries   []func() // tell the copiers that no more is coming
	copying   sync.WaitGroup
	talked    <-chan struct{}
}

func (s *streams) connect(cmd *exec.Cmd, spec Spec, out *output) (err error) {
	stdout := io.Writer(&out.stdout)
	ended := func() {}
	if spec.Talk != nil {
		heard, said := io.Pipe()
		stdout, ended = io.MultiWriter(stdout, said), func() { said.Close() }
		cmd.Stdin, err = s.talk(spec.Talk, heard)
	} else {
		cmd.Stdin, err = s.input(spec)
	}
	if err != nil {
		return err
	}
	if spec.StdoutIsFile {
		cmd.Stdout, err = s.spoolTo(stdout, ended, spoolDir(spec), out)
	} else {
		cmd.Stdout, err = s.pipeTo(stdout, ended)
	}
	cmd.Stderr = cmd.Stdout
	if err == nil && !spec.MergeStderr {
		cmd.Stderr, err = s.pipeTo(&out.stderr, func() {})
	}
	return err
}

func (s *streams) input(spec Spec) (io.Reader, error) {
	if spec.StdinFile != "" {
		file, err := files.Open(spec.StdinFile, os.O_RDONLY)
		s.childEnds = append(s.childEnds, file)
		return file, err
	}
	if len(spec.Stdin) == 0 {
		return nil, nil // os/exec opens the null device
	}
	return s.pipeFrom(func(stdin *os.File) {
		_, _ = stdin.Write(spec.Stdin) // a child is free not to read it
	})
}

func (s *streams) talk(talk func(io.WriteCloser, io.Reader), stdout *io.PipeReader) (io.Reader, error) {
	talked := make(chan struct{})
	s.talked = talked
	return s.pipeFrom(func(stdin *os.File) {
		defer close(talked)
		defer stdout.Close()
		talk(stdin, stdout)
	})
}

// pipeFrom returns the child's end of a pipe that feed writes to.
func (s *streams) pipeFrom(feed func(*os.File)) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.childEnds, s.ourEnds = append(s.childEnds, r), append(s.ourEnds, w)
	s.copiers = append(s.copiers, func() { feed(w); w.Close() })
	s.hurries = append(s.hurries, func() { w.Close() })
	return r, nil
}

// pipeTo returns the child's end of a pipe that is copied to dst.
func (s *streams) pipeTo(dst io.Writer, ended func()) (*os.File, error) {
	r, w, err := outputPipe()
	if err != nil {
		return nil, err
	}
	s.childEnds, s.ourEnds = append(s.childEnds, w), append(s.ourEnds, r)
	s.copiers = append(s.copiers, func() { drain(dst, r); ended() })
	s.hurries = append(s.hurries, func() { _ = r.SetReadDeadline(time.Now()) })
	return w, nil
}

// spoolTo returns a regular file for the child, which is followed and copied to dst.
func (s *streams) spoolTo(dst io.Writer, ended func(), dir string, out *output) (*os.File, error) {
	spool, err := newSpool(dir)
	if err != nil {
		return nil, out.failed(err)
	}
	done := make(chan struct{})
	s.ourEnds = append(s.ourEnds, spool.file)
	s.hurries = append(s.hurries, func() { close(done) })
	s.copiers = append(s.copiers, func() {
		defer ended()
		if err := spool.follow(dst, done); err != nil {
			out.abort(err)
		}
	})
	return spool.file, nil
}

func (s *streams) start() {
	closeAll(s.childEnds)
	s.childEnds = nil
	s.copying.Add(len(s.copiers))
	for _, copier := range s.copiers {
		pace.Go(func() {
			defer s.copying.Done()
			copier()
		})
	}
}

// close delivers what has been written so far, and waits for no more.
func (s *streams) close() {
	for _, hurry := range s.hurries {
		hurry()
	}
	s.copying.Wait()
	closeAll(s.childEnds)
	closeAll(s.ourEnds)
}

func closeAll(all []*os.File) {
	for _, file := range all {
		file.Close()
	}
}

// drain copies a pipe until it closes. Once its deadline passes, it copies
// only what the pipe already holds: a process beyond our reach may keep it open.
func drain(dst io.Writer, pipe *os.File) {
	buf := buffers.Get().(*buffer)
	defer buffers.Put(buf)
	n, err := pipe.Read(buf[:])
	for ; err == nil; n, err = pipe.Read(buf[:]) {
		_, _ = dst.Write(buf[:n])
	}
	conn, connErr := pipe.SyscallConn()
	if connErr != nil || !errors.Is(err, os.ErrDeadlineExceeded) {
		return
	}
	_ = conn.Control(func(fd uintptr) {
		for left := pipeCapacity; left > 0; left -= n {
			if n, _ = syscall.Read(int(fd), buf[:]); n <= 0 {
				return
			}
			_, _ = dst.Write(buf[:n])
		}
	})
}
