package journal

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
)

// A Reader reads a journal, which another process may still be writing.
type Reader struct {
	file   *os.File
	buffer *bufio.Reader
	// offset is the end of the last whole record.
	offset int64
	seq    int
}

// Open opens a journal for reading.
func Open(path string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Reader{file: file, buffer: bufio.NewReaderSize(file, 64<<10)}, nil
}

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// Offset returns the length of the records read so far.
func (r *Reader) Offset() int64 { return r.offset }

// Next returns the next record, or io.EOF if there is no whole one yet; it may
// be called again later. A bad last line is a write that is unfinished or was
// torn by a crash. A bad line anywhere else is damage.
func (r *Reader) Next() (Record, error) {
	line, err := r.buffer.ReadBytes('\n')
	if err != nil {
		return Record{}, r.retreat(err)
	}
	record, err := Parse(line)
	if errors.Is(err, errChecksum) {
		if _, end := r.buffer.Peek(1); end != nil {
			return Record{}, r.retreat(end)
		}
	}
	if err := r.check(record, err); err != nil {
		return Record{}, err
	}
	r.offset, r.seq = r.offset+int64(len(line)), record.Seq
	return record, nil
}

func (r *Reader) check(record Record, err error) error {
	switch {
	case record.Format > Format:
		return fmt.Errorf("%s has format %d, and this ralph reads up to %d: upgrade ralph", r.file.Name(), record.Format, Format)
	case err == nil && record.Seq != r.seq+1:
		err = fmt.Errorf("it holds record %d", record.Seq)
	case err == nil:
		return nil
	}
	return fmt.Errorf("the journal %s is damaged at line %d: %w; restore the file, or cut it before that line to resume from there",
		r.file.Name(), r.seq+1, err)
}

// retreat seeks back to the end of the last whole record.
func (r *Reader) retreat(cause error) error {
	if _, err := r.file.Seek(r.offset, io.SeekStart); err != nil {
		return err
	}
	r.buffer.Reset(r.file)
	return cause
}
