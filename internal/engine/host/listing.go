package host

import (
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// listing hashes the names, sizes and times of the files under root. Outside
// git it is the only way to tell whether a turn changed anything.
func listing(root string) uint64 {
	sum := fnv.New64a()
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if entry.IsDir() {
			if name := entry.Name(); name == ".ralph" || name == "node_modules" {
				return fs.SkipDir
			}
		} else if info, err := entry.Info(); err == nil && !isOwnOutput(info) {
			fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return sum.Sum64()
}

// ownOutputs are the files that ralph's own output is redirected to. They change
// all the time, and no job is to blame for that.
var ownOutputs = sync.OnceValue(func() (files []fs.FileInfo) {
	for _, f := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	return files
})

func isOwnOutput(info fs.FileInfo) bool {
	return slices.ContainsFunc(ownOutputs(), func(own fs.FileInfo) bool { return os.SameFile(own, info) })
}

// splitOwnOutput takes those files out of a list of paths below top.
func splitOwnOutput(top string, paths []string) (others, own []string) {
	if len(ownOutputs()) == 0 {
		return paths, nil
	}
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(top, path)); err == nil && isOwnOutput(info) {
			own = append(own, path)
		} else {
			others = append(others, path)
		}
	}
	return others, own
}
