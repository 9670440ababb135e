package plan

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

// A Spec is a folder of documents, and the plan that is or will be in it.
type Spec struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Plan is the path for `ralph tools plan`.
	Plan    string `json:"plan"`
	HasPlan bool   `json:"has_plan"`
	// Progress is the file of the plan's finished tasks and learnings.
	Progress string `json:"progress"`
	// Files names the folder's files that are not empty, in lower case.
	Files []string `json:"files"`
}

// A SpecQuery says what is known of a spec. The first field that leads to one wins.
type SpecQuery struct {
	// Name is a name, a folder or a plan's file.
	Name string
	// File may be a spec's folder or one of its documents. If it is a plan, it wins over Name.
	File string
	// Current is the name in the pointer file.
	Current string
	Branch  string
	// Goal allows a new spec, and names it if Name does not.
	Goal string
}

// Find returns the spec that a query means: by its name, by one of its files, as
// the current one, or from the git branch. It makes no folder.
func (r SpecRoots) Find(q SpecQuery) (Spec, error) {
	s, found := r.around(q.File)
	switch {
	case found && (q.Name == "" || s.Plan == RelativePath(q.File)):
		s.Name = cmp.Or(q.Name, s.Name)
		return s, nil
	case q.Name != "":
		return r.findNamed(q)
	}
	for _, name := range []string{q.Current, q.Branch, path.Base(q.Branch)} {
		// With a new goal, a spec that is already finished is not the one meant.
		if s, found, err := r.named(name); err != nil || found && (q.Goal == "" || !s.finished()) {
			return s, err
		}
	}
	if q.Goal == "" {
		return Spec{}, fmt.Errorf("no spec is named, and none fits the branch %q; %s (to a workflow, as in -p FOLDER)", q.Branch, r.choices())
	}
	return r.unused(Slug(q.Goal)), nil
}

func (r SpecRoots) findNamed(q SpecQuery) (Spec, error) {
	isPath := strings.ContainsAny(q.Name, `/\`)
	s, found, err := r.named(q.Name)
	_, missing := os.Stat(q.Name)
	switch {
	case found || err != nil:
		return s, err
	case missing == nil && (isPath || SpecAt(q.Name).HasPlan):
		return SpecAt(q.Name), nil
	case q.Goal == "":
		return s, fmt.Errorf("there is no spec %q; %s", q.Name, r.choices())
	case isPath:
		return SpecAt(q.Name), nil
	case strings.HasPrefix(q.Name, "."):
		return s, fmt.Errorf("%q cannot be the name of a spec: leave out the dot", q.Name)
	}
	return SpecAt(filepath.Join(r[0], q.Name)), nil
}

// named prefers a folder of exactly that name. Failing that, both "login" and
// "003" find 003-login.
func (r SpecRoots) named(name string) (s Spec, found bool, err error) {
	name = strings.ToLower(name)
	for _, fits := range []func(folder string) bool{
		func(folder string) bool { return folder == name },
		func(folder string) bool {
			number, rest, _ := strings.Cut(folder, "-")
			return strings.ContainsAny(number, "0123456789") && name != "" && (number == name || rest == name)
		},
	} {
		dirs := slices.DeleteFunc(r.folders(), func(dir string) bool { return !fits(strings.ToLower(filepath.Base(dir))) })
		if len(dirs) > 1 {
			return s, false, fmt.Errorf("%q could mean the spec %s: give its folder", name, strings.Join(dirs, " or "))
		}
		if len(dirs) == 1 {
			return SpecAt(dirs[0]), true, nil
		}
	}
	return s, false, nil
}

// around returns the spec that a file is part of. A file that only states a
// goal is part of none.
func (r SpecRoots) around(file string) (Spec, bool) {
	info, err := os.Stat(file)
	if err != nil {
		return Spec{}, false
	}
	if info.IsDir() {
		s := SpecAt(file)
		return s, s.HasPlan || slices.Contains(r.folders(), s.Dir)
	}
	base, dir := strings.ToLower(filepath.Base(file)), filepath.Dir(file)
	p, unreadable := Read(file)
	inSpec := slices.Contains(r.folders(), dir)
	switch {
	case base == string(Markdown), unreadable == nil && strings.Contains(base, "task"), errors.Is(unreadable, errTooLarge):
		return SpecAt(file), true
	case unreadable == nil && p.listsWork() && (!inSpec || !slices.Contains(specDocuments, base)):
		return SpecAt(file), true
	}
	return SpecAt(dir), inSpec
}

// specDocuments come before a spec's plan, whatever lists they hold.
var specDocuments = []string{"research.md", "requirements.md", "design.md", "spec.md"}

var workHeading = lazy.Compile(`(?i)\b(?:tasks?|to-?dos?|plan|phase|steps?|priority|milestone|backlog|sprint)\b`)

// listsWork tells a plan from a goal, whose checklist says what must hold in the end.
func (p *Plan) listsWork() bool {
	work := lists.Filter(p.Tasks, func(t *Task) bool { return t.isNumbered() || !t.spot.statesCriteria() })
	if slices.ContainsFunc(work, func(t *Task) bool { return t.isNumbered() || t.Done || workHeading().MatchString(t.Phase+" "+p.Title) }) {
		return true
	}
	isBare := p.background() == ""
	return len(work) > 1 && (isBare || work[0].Phase != "" || p.Title != "")
}

func (r SpecRoots) unused(name string) Spec {
	s := SpecAt(filepath.Join(r[0], name))
	for n := 2; s.finished(); n++ {
		s = SpecAt(filepath.Join(r[0], fmt.Sprint(name, "-", n)))
	}
	return s
}

// SpecAt describes the spec of a folder, which need not exist, or of a plan's file.
func SpecAt(place string) Spec {
	place = RelativePath(place)
	s := Spec{Dir: place, Plan: filepath.Join(place, string(Markdown)), Files: []string{}}
	if found, err := Locate(place); err == nil {
		s.Plan, s.HasPlan = found, true
	}
	if info, err := os.Stat(place); err == nil && !info.IsDir() {
		s.Dir = filepath.Dir(place)
	}
	if s.HasPlan && strings.EqualFold(filepath.Base(s.Dir), "tasks") && !strings.EqualFold(filepath.Base(s.Plan), string(Markdown)) {
		s.Dir = filepath.Dir(s.Dir)
	}
	whole, _ := filepath.Abs(s.Dir)
	s.Name = strings.TrimLeft(filepath.Base(whole), ".")
	if strings.EqualFold(s.Name, "plans") && filepath.Dir(s.Plan) == s.Dir && s.Dir != place {
		// Each file there is a plan of its own.
		s.Name = strings.TrimSuffix(filepath.Base(place), filepath.Ext(place))
	}
	s.Progress = s.progressFile()
	entries, _ := os.ReadDir(s.Dir)
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(s.Dir, entry.Name())); err == nil && !info.IsDir() && info.Size() > 0 {
			s.Files = append(s.Files, strings.ToLower(entry.Name()))
		}
	}
	return s
}

// progressFile gives a plan such as docs/plans/login.md one of its own, since
// its neighbours have the same ids. One that the folder has already is kept.
func (s Spec) progressFile() string {
	const usual = ".progress.md"
	name, isMarkdown := strings.CutSuffix(filepath.Base(s.Plan), ".md")
	own, shared := filepath.Join(s.Dir, "."+name+usual), filepath.Join(s.Dir, usual)
	if !isMarkdown || NamedAsPlan(s.Plan) || files.Exists(shared) && !files.Exists(own) {
		return shared
	}
	return own
}

// RelativePath makes a path relative to the current folder, if it is inside
// that, so that the same path works in a worktree.
func RelativePath(place string) string {
	here, _ := os.Getwd()
	if rel, inside := files.Below(here, place); inside {
		return rel
	}
	return filepath.Clean(place)
}

// Work returns what is left of the spec's plan.
func (s Spec) Work() (*Work, error) {
	p, err := Read(s.Plan)
	if err != nil {
		return nil, err
	}
	return p.Open(Selection{})
}

func (s Spec) finished() bool {
	work, err := s.Work()
	return err == nil && len(work.Tasks)+len(work.Blocked) == 0
}
