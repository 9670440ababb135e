package testreport

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
)

// Detect returns the shell command that runs the tests of the project in dir,
// or "" if it finds none. What a project declares comes before a guess from
// the names of its files.
func Detect(dir string) string {
	p := project(dir)
	return firstOf(
		p.goWorkTest, p.goTest, p.cargoTest, p.scriptTest, p.declaredPythonTest,
		p.mavenTest, p.gradleTest, p.dotnetTest, p.rspecTest, p.phpunitTest,
		p.loosePythonTest, p.anyScriptTest, p.nodeTest, p.makeTest,
	)
}

func firstOf(detectors ...func() string) string {
	for _, detect := range detectors {
		if command := detect(); command != "" {
			return command
		}
	}
	return ""
}

// project is the folder of a project.
type project string

func (p project) has(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return len(p.glob(pattern)) > 0 })
}

func (p project) glob(pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(filepath.Clean(string(p))), pattern)
	return matches
}

// read returns the text of those of the files that exist.
func (p project) read(names ...string) string {
	var texts []string
	for _, name := range names {
		if text, _ := files.Read(filepath.Join(string(p), name), 8<<20); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// ask runs a program in the project, and returns what it printed if it succeeds.
func (p project) ask(program string, args ...string) (answer string, ok bool) {
	cmd := exec.Command(program, args...)
	cmd.Dir = string(p)
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err == nil
}

// own returns the project's own copy of a program, or else the machine's.
func (p project) own(path, program string) string {
	if p.has(filepath.Clean(path)) {
		return path
	}
	return program
}

func when(found bool, command string) string {
	if found {
		return command
	}
	return ""
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
