// Package shelf puts an earlier run's papers out of the way, and loses none.
package shelf

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// Move moves the files and folders that match into folder, and returns where
// they went. What is, holds or lies in the folder stays.
func Move(folder string, globs []string) ([]string, error) {
	moved := []string{}
	for _, glob := range globs {
		paths, err := filepath.Glob(glob)
		if err != nil {
			return nil, fmt.Errorf(`%q is not a valid glob: close each [, or put \ before it`, glob)
		}
		for _, path := range paths {
			if holds(path, folder) || holds(folder, path) {
				continue
			}
			place, err := moveOne(path, folder)
			if err != nil {
				return nil, err
			}
			moved = append(moved, place)
		}
	}
	return moved, nil
}

func holds(outer, inner string) bool {
	outer, _ = filepath.Abs(outer)
	inner, _ = filepath.Abs(inner)
	_, inside := files.Below(outer, inner)
	return inside
}

// moveOne takes the next free number, as in NAME-2.EXT, if the name is taken.
func moveOne(path, folder string) (string, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	place := filepath.Join(folder, filepath.Base(path))
	extension := filepath.Ext(place)
	stem := strings.TrimSuffix(place, extension)
	for n := 2; files.Exists(place); n++ {
		place = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return place, os.Rename(filepath.Clean(path), place)
}
