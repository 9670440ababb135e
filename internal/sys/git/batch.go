package git

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"os/exec"
)

// A batch is a git process that stays to answer one request after another. It
// starts when first asked, and ends with its input, so it never outlives ralph.
type batch struct {
	call   call
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

// ask sends a request and has read take the answer. Should the process have
// died since the last request, a new one gets the same request.
func (b *batch) ask(request string, read func(*bufio.Reader) error) error {
	if b.cmd != nil && b.exchange(request, read) == nil {
		return nil
	}
	if err := b.start(); err != nil {
		return b.call.explain(err, "")
	}
	return b.exchange(request, read)
}

func (b *batch) start() (err error) {
	cmd := b.call.command()
	b.stderr.Reset()
	cmd.Stderr = &b.stderr
	if b.in, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.out = cmd, bufio.NewReader(out)
	return nil
}

func (b *batch) exchange(request string, read func(*bufio.Reader) error) error {
	defer watch(b.cmd)()
	// A long request fills both pipes unless it is written while the answer is
	// read. A failed write shows as a failed read.
	go func(in io.Writer) { _, _ = io.WriteString(in, request) }(b.in)
	if err := read(b.out); err != nil {
		return cmp.Or(b.close(), b.call.explain(err, ""))
	}
	return nil
}

// askLines returns the last of the n lines that answer the request.
func (b *batch) askLines(request string, n int) (last string, err error) {
	err = b.ask(request, func(out *bufio.Reader) (err error) {
		for i := 0; i < n && err == nil; i++ {
			last, err = readUntil(out, '\n')
		}
		return err
	})
	return last, err
}

func readUntil(out *bufio.Reader, end byte) (string, error) {
	text, err := out.ReadString(end)
	if err != nil {
		return "", err
	}
	return text[:len(text)-1], nil
}

func (b *batch) close() error {
	if b.cmd == nil {
		return nil
	}
	defer watch(b.cmd)()
	b.in.Close()
	_, _ = io.Copy(io.Discard, b.out)
	err := b.cmd.Wait()
	b.cmd = nil
	return b.call.explain(err, b.stderr.String())
}

// stop is close for a process that has given every answer it was asked for.
func (b *batch) stop() { _ = b.close() }
