package files

import "path/filepath"

// From returns the path that name stands for when it is read in dir.
func From(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
