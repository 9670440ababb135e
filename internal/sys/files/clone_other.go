//go:build !darwin

package files

import "errors"

// reflink leaves it to io.Copy, whose copy_file_range makes one on Linux.
func reflink(_, _ string) error { return errors.ErrUnsupported }
