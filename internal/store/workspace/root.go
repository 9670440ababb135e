package workspace

import (
	"os"
	"path/filepath"
)

// FindRoot returns the project that dir belongs to: the nearest folder, dir or
// above, that holds .ralph/ or .git. With none it returns dir. The .ralph/ in
// the home folder is the user's settings, and marks no project below it.
func FindRoot(dir, home string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	for candidate := dir; ; candidate = filepath.Dir(candidate) {
		if isProject(candidate, home) {
			return candidate
		}
		if candidate == filepath.Dir(candidate) {
			return dir
		}
	}
}

func isProject(dir, home string) bool {
	if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	info, err := os.Stat(filepath.Join(dir, ".ralph"))
	return err == nil && info.IsDir() && !isHome(dir, home)
}

func isHome(dir, home string) bool {
	homeInfo, homeErr := os.Stat(home)
	info, err := os.Stat(dir)
	return homeErr == nil && err == nil && os.SameFile(homeInfo, info)
}
