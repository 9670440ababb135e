package files

import (
	"errors"
	"io"
	"os"
)

// Clone makes the new file to, with the content of from. Where the file system
// can, the two share their blocks until either is written.
func Clone(from, to string, mode os.FileMode) error {
	if reflink(from, to) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
