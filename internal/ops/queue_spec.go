package ops

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/plan"
)

// A spec is a file or a folder, read for the queue.
type spec struct {
	stored.Order
	files stored.Spec
	// name is the id that suits it, and opening the absolute path that its run starts from.
	name, opening string
}

// readSpec takes an absolute path.
func readSpec(project *workspace.Workspace, path string) (s spec, err error) {
	path = filepath.Join(files.RealPath(filepath.Dir(path)), filepath.Base(path))
	name, inCopy := placeSpec(project, path)
	s.Spec = name
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		// A link to a folder may lead out of a copy, and back to the user's own files.
		_, inCopy = placeSpec(project, files.RealPath(path))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return s, fmt.Errorf("there is no file or folder %s", s.Spec)
	case err != nil:
		return s, err
	case !info.IsDir() && !info.Mode().IsRegular():
		return s, fmt.Errorf("%s is no plain file; save the spec in one", s.Spec)
	case inCopy == ".":
		return s, errors.New("the whole project is no spec; name a file, or a folder of its own")
	}
	if s.opening = path; info.IsDir() {
		if s.opening, err = plan.Opening(path); err != nil {
			return s, fmt.Errorf("the folder %s is no spec: %w; name a file in it", s.Spec, err)
		}
	}
	if s.files, err = freeze(path, inCopy); err != nil {
		return s, fmt.Errorf("%s: %w", s.Spec, err)
	}
	s.Dir, s.Frozen, s.name = project.Repo.Prefix, s.files.Digest(), nameFor(path, project.Root)
	if opening, err := os.Stat(s.opening); err == nil && opening.IsDir() {
		s.Prompt = inCopy
	} else {
		s.PromptFile = filepath.Join(inCopy, strings.TrimPrefix(s.opening, path))
	}
	return s, nil
}

// placeSpec returns what a person calls the spec at a path, and where a copy gets it.
func placeSpec(project *workspace.Workspace, path string) (name, inCopy string) {
	if name, inside := files.Below(project.Root, path); inside {
		return name, name
	}
	return path, fmt.Sprintf("%s/%.4x/%s", stored.OutsideSpecs, sha256.Sum256([]byte(path)), filepath.Base(path))
}

// nameFor takes a folder's name for a file whose own says nothing, such as requirements.md.
func nameFor(path, root string) string {
	const longest = 40
	name := filepath.Base(path)
	if filepath.Dir(path) != root && plan.NamedAsOpening(path) {
		name = filepath.Base(filepath.Dir(path))
	} else if info, err := os.Stat(path); err == nil && !info.IsDir() {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return strings.TrimRight(string(lists.First([]rune(plan.Slug(name)), longest)), "-")
}

// freeze reads a file, or the files of a folder, and gives them their paths in a copy.
func freeze(path, inCopy string) (all stored.Spec, _ error) {
	tooLarge := fmt.Errorf("a spec has at most %d files and %d MiB; name the one file to work on", stored.MostSpecFiles, stored.MostSpecBytes>>20)
	top, size := files.RealPath(path), int64(0)
	err := filepath.WalkDir(top, func(file string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() && e.Name() != ".git" {
			return err
		} else if e.IsDir() {
			return fs.SkipDir
		}
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() {
			return nil //nolint:nilerr // a broken link is no part of the spec
		}
		if size += info.Size(); size > stored.MostSpecBytes || len(all) == stored.MostSpecFiles {
			return tooLarge
		}
		data, err := os.ReadFile(file)
		all = append(all, stored.File{Path: filepath.Join(inCopy, strings.TrimPrefix(file, top)), Data: data, Executable: info.Mode()&0o100 != 0})
		return err
	})
	return all, err
}
