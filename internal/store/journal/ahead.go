package journal

import (
	"errors"
	"io"
	"sync"
)

// A batch is some records, and the error that followed them, if any did.
type batch struct {
	records []Record
	err     error
}

// ahead yields every whole record there is. It decodes them on another
// goroutine, since that takes twice as long as playing them does: in a plain
// loop, the status or resumption of a long run would replay up to half again as slowly.
func (r *Reader) ahead(yield func(Record, error) bool) {
	var reading sync.WaitGroup
	defer reading.Wait()
	next := r.readBatch()
	for {
		reading.Wait()
		b := next
		if b.err == nil {
			reading.Go(func() { next = r.readBatch() })
		}
		for _, record := range b.records {
			if !yield(record, nil) {
				return
			}
		}
		if errors.Is(b.err, io.EOF) {
			return
		} else if b.err != nil {
			yield(Record{}, b.err)
			return
		}
	}
}

func (r *Reader) readBatch() (b batch) {
	const size = 128 << 10
	for start := r.offset; r.offset-start < size; {
		record, err := r.Next()
		b.err = err
		if err != nil {
			break
		}
		b.records = append(b.records, record)
	}
	return b
}
