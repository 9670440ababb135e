package git

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// An ignoreChecker applies the ignore rules of a folder to paths, tracked or
// not. It reads each rule file once, so it is good for one moment only.
type ignoreChecker struct{ batch }

func newIgnoreChecker(dir string, config ...string) *ignoreChecker {
	args := append(config, "check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
	return &ignoreChecker{batch{call: gitIn(dir, args...)}}
}

func (c *ignoreChecker) ignored(paths []string) (pathSet, error) {
	ignored := pathSet{}
	if len(paths) == 0 {
		return ignored, nil
	}
	// "./" keeps a leading colon from being read as pathspec magic.
	return ignored, c.ask("./"+strings.Join(paths, "\x00./")+"\x00", func(out *bufio.Reader) (err error) {
		for _, path := range paths {
			var fields [4]string // source, line, pattern, path
			for i := range fields {
				if fields[i], err = readUntil(out, 0); err != nil {
					return err
				}
			}
			if pattern := fields[2]; pattern != "" && pattern[0] != '!' {
				ignored[path] = true
			}
		}
		return nil
	})
}

// excludeFiles returns the rule files outside the tree, the weakest first.
func (r *Repo) excludeFiles() ([]string, error) {
	global, err := r.git("config", "--path", "core.excludesFile").optionalLine()
	if global == "" {
		global = filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config")), "git", "ignore")
	}
	if !filepath.IsAbs(global) {
		global = r.abs(global)
	}
	return []string{global, r.excludeFile()}, err
}

// ignoreRules is the text of each .gitignore in force, by path, and of the
// rule files outside the tree, under outerRules.
type ignoreRules map[string]string

const outerRules = ".ralph-exclude"

func (rules ignoreRules) write(objects objectStore) (string, error) {
	files := newTree()
	for path, text := range rules {
		id, err := objects.put("blob", []byte(text))
		if err != nil {
			return "", err
		}
		files.set(path, entry{modeFile, id})
	}
	return files.write(objects)
}

// ignoredUnder applies the rules that a snapshot recorded to today's paths. It
// lays them out in an empty repository, so that git stays the only judge.
func (r *Repo) ignoredUnder(rules string, paths []string) (pathSet, error) {
	if len(paths) == 0 || rules == "" {
		return pathSet{}, nil
	}
	dir, err := os.MkdirTemp("", "ralph-ignore-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := r.layOutRules(rules, dir); err != nil {
		return nil, err
	}
	for _, path := range paths {
		// A rule that ends in a slash matches only what git finds to be a folder.
		if info, err := os.Lstat(r.abs(path)); err == nil && info.IsDir() {
			_ = os.MkdirAll(filepath.Join(dir, path), 0o700)
		}
	}
	checker := newIgnoreChecker(dir, "-c", "core.excludesFile="+filepath.Join(dir, outerRules))
	defer checker.stop()
	return checker.ignored(paths)
}

func (r *Repo) layOutRules(rules, dir string) error {
	files, err := r.entries(rules)
	if err != nil {
		return err
	}
	objects := r.NewObjectReader()
	defer objects.Close()
	for path, file := range files {
		text, err := objects.Read(file.id)
		if err != nil {
			return err
		}
		path = filepath.Join(dir, path)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return err
		}
	}
	return gitIn(dir, "init", "-q", "--template=").run()
}
