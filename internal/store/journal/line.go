package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/ralph/ralph/internal/text/jsonline"
)

// A line is a record's JSON with a last field that holds the CRC-32 of all the
// bytes before that field.
const (
	sumFormat = `,"crc":"%08x"}` + "\n"
	sumLength = len(`,"crc":"00000000"}` + "\n")
)

var errChecksum = errors.New("its checksum does not match")

// Line returns a record as it is stored.
func (r Record) Line() ([]byte, error) {
	line, err := jsonline.Marshal(r)
	if err != nil {
		return nil, err
	}
	return seal(bytes.TrimSuffix(line, []byte("}"))), nil
}

func seal(body []byte) []byte { return fmt.Appendf(body, sumFormat, crc32.ChecksumIEEE(body)) }

// Parse reads one whole line.
func Parse(line []byte) (r Record, err error) {
	body := line[:max(0, len(line)-sumLength)]
	if string(line[len(body):]) != fmt.Sprintf(sumFormat, crc32.ChecksumIEEE(body)) {
		return r, errChecksum
	}
	return r, json.Unmarshal(line, &r)
}

// Reseal gives the lines of a journal, whose text has been edited, their checksums again.
func Reseal(lines []byte) (sealed []byte) {
	for line := range bytes.Lines(lines) {
		sealed = append(sealed, seal(bytes.Clone(line[:max(0, len(line)-sumLength)]))...)
	}
	return sealed
}
