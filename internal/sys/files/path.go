package files

import "path/filepath"

// From returns the path that name stands for when it is read in dir.
func From(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Below returns path as seen from dir, and reports whether it is dir or lies in it.
func Below(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}
