package git

import (
	"bufio"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
)

// MeasureBundle adds up what a bundle's objects will come to, and gives up at most
// bytes. Git would unpack them all before it could say.
func MeasureBundle(file *io.SectionReader, most int64) error {
	h, err := ReadBundleHeader(file)
	if err != nil {
		return err
	}
	in, idLength := bufio.NewReader(h.pack(file)), len(objectStore{format: h.format}.id("", nil))/2
	var header struct{ Signature, Version, Count uint32 }
	if binary.Read(in, binary.BigEndian, &header) != nil {
		return ErrBundleFault
	}
	m := packMeter{in: in, idLength: idLength, room: uint64(most)}
	for range header.Count {
		if err := m.next(); errors.Is(err, ErrBundleSize) {
			return err
		} else if err != nil {
			return ErrBundleFault
		}
	}
	return nil
}

type packMeter struct {
	in       *bufio.Reader
	idLength int
	room     uint64
	inflater io.ReadCloser
	content  bufio.Reader
}

func (m *packMeter) take(size uint64) error {
	if size > m.room {
		return ErrBundleSize
	}
	m.room -= size
	return nil
}

func (m *packMeter) next() error {
	size, isDelta, err := m.readHeader()
	if err == nil {
		err = m.take(size)
	}
	if err == nil {
		err = m.inflate()
	}
	if err != nil {
		return err
	}
	m.content.Reset(io.LimitReader(m.inflater, int64(size)+1))
	if isDelta {
		// It begins with the size of its base, and that of its result.
		_, _ = binary.ReadUvarint(&m.content)
		result, err := binary.ReadUvarint(&m.content)
		if err := errors.Join(err, m.take(result)); err != nil {
			return err
		}
	}
	_, err = io.Copy(io.Discard, &m.content)
	return err
}

func (m *packMeter) inflate() (err error) {
	if m.inflater == nil {
		m.inflater, err = zlib.NewReader(m.in)
		return err
	}
	return m.inflater.(zlib.Resetter).Reset(m.in, nil)
}

func (m *packMeter) readHeader() (size uint64, isDelta bool, err error) {
	const more, offsetDelta, idDelta = 0x80, 6, 7
	first, err := m.in.ReadByte()
	if err == nil && first&more != 0 {
		size, err = binary.ReadUvarint(m.in)
	}
	size = min(size, 1<<56)<<4 | uint64(first&0x0f)
	kind := first >> 4 & 7
	for b := byte(more); err == nil && kind == offsetDelta && b&more != 0; {
		b, err = m.in.ReadByte()
	}
	if err == nil && kind == idDelta {
		_, err = m.in.Discard(m.idLength)
	}
	return size, kind >= offsetDelta, err
}
