package cases

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/config"
	"github.com/ralph/ralph/internal/lang/parts"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/workflows"
)

// A Suite is a workflow and the cases, from any number of files, that test it.
type Suite struct {
	Name     string
	Workflow *hats.Workflow
	Cases    []*Case
}

// Open reads files of cases, each with its workflow. With none named it takes
// the one beside the -H workflow, or else all that the project has.
func Open(names []string, request config.Request) (suites []*Suite, err error) {
	request.AllowUnsetParams = true
	if len(names) == 0 {
		if names, err = find(request); err != nil {
			return nil, err
		}
	}
	var errs []error
	for _, name := range names {
		s, err := open(name, request)
		if err != nil {
			errs = append(errs, err)
		} else if at := slices.IndexFunc(suites, func(old *Suite) bool { return old.Name == s.Name }); at >= 0 {
			suites[at].Cases = append(suites[at].Cases, s.Cases...)
		} else {
			suites = append(suites, s)
		}
	}
	return suites, errors.Join(errs...)
}

var listsCases = lazy.Compile(`(?m)^cases:`)

func find(request config.Request) (names []string, err error) {
	if request.Hats != "" || slices.ContainsFunc(request.Configs, exists) {
		w, err := config.Load(request)
		if err != nil {
			return nil, err
		}
		name := NameOf(w)
		return []string{strings.TrimSuffix(name, filepath.Ext(name)) + Suffix}, nil
	}
	for _, dir := range []string{".", "hats", ".ralph", ".ralph/hats"} {
		matches, _ := filepath.Glob(filepath.Join(dir, "*.test.y*ml"))
		// Other tools name their files so too.
		names = append(names, slices.DeleteFunc(matches, func(name string) bool {
			text, err := read(name)
			return err == nil && !listsCases().MatchString(text)
		})...)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("there is no file NAME%s with `cases:` here, in hats/ or in .ralph/; `ralph test --export check` writes a first one", Suffix)
	}
	return names, nil
}

// NameOf gives the file that a workflow is known by: that of -H, else the project's.
func NameOf(w *hats.Workflow) (name string) {
	for _, role := range []hats.Role{hats.RoleProject, hats.RoleHats} {
		if at := slices.IndexFunc(w.Sources.Files, func(f hats.File) bool { return f.Role == role }); at >= 0 {
			name = w.Sources.Files[at].Name
		}
	}
	return name
}

func read(name string) (string, error) {
	if stock, ok := strings.CutPrefix(name, parts.Builtin); ok {
		return workflows.ReadCases(strings.TrimSuffix(stock, Suffix))
	}
	text, err := files.Read(name, yamltree.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no file of cases %s; `ralph test --export check` writes a first one", name)
	}
	return text, err
}

func open(name string, request config.Request) (*Suite, error) {
	text, err := read(name)
	if err != nil {
		return nil, err
	}
	f, err := Parse(name, text)
	if err != nil {
		return nil, err
	}
	w, err := config.Load(f.aim(request))
	if err != nil {
		return nil, err
	}
	all, err := f.Cases(w)
	return &Suite{Name: NameOf(w), Workflow: w, Cases: all}, err
}

// aim points a request at the file's workflow, unless the flags name one.
func (f *File) aim(request config.Request) config.Request {
	target := f.target()
	switch stem, _, _ := strings.Cut(filepath.Base(target), "."); {
	case request.Hats != "" || target == "":
	case stem != "ralph":
		request.Hats = target
	case !slices.ContainsFunc(request.Configs, exists):
		request.Configs = append([]string{target}, request.Configs...)
	}
	return request
}

// target gives the workflow that the file names, else the one beside it, else "".
func (f *File) target() string {
	if named := f.root.Get("workflow").Str(); named != "" {
		if beside := filepath.Join(filepath.Dir(f.Name), named); exists(beside) {
			return beside
		}
		return named
	}
	stem, ok := strings.CutSuffix(strings.TrimSuffix(f.Name, filepath.Ext(f.Name)), ".test")
	if strings.HasPrefix(stem, parts.Builtin) {
		return stem
	}
	for _, name := range []string{stem + ".yml", stem + ".yaml"} {
		if ok && exists(name) {
			return name
		}
	}
	return ""
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
