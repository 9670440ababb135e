package git

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
)

// An Arrival is the state of a working tree in another clone, which this one is to take on.
type Arrival struct {
	To Position
	// Left is the commit that the branch had when the work went away, and need not keep.
	Left string
	// Files lie over the commit's. Those in Yielding give way to what is uncommitted here.
	Files    map[string]File
	Yielding map[string]bool
	// Spent holds the fingerprints of files that went away with the work, and may be replaced.
	Spent map[string]string
}

// An InTheWayError names the uncommitted files that an arrival would overwrite.
type InTheWayError struct{ Paths []string }

func (e *InTheWayError) Error() string {
	return "it would overwrite your uncommitted " + phrase.Paths(e.Paths) + "; move that out of the way, or use a fresh clone"
}

// Landing returns the commit that a branch is to have: the one that arrives, or its own if that is further on.
func (r *Repo) Landing(to Position, left string) (string, error) {
	if to.Branch == "" {
		return to.Commit, nil
	}
	switch tip, err := r.Tip(to.Branch); {
	case err != nil || tip == left || r.Contains(to.Commit, tip):
		return to.Commit, err
	case r.Contains(tip, to.Commit):
		return tip, nil
	}
	return "", errParted(to.Branch)
}

func errParted(branch string) error {
	return fmt.Errorf("the branch %s has gone another way here; set it aside with `git branch -m %[1]s %[1]s-before`", branch)
}

// CheckArrival fails where Arrive would, or would spoil a submodule. It changes nothing.
func (r *Repo) CheckArrival(a Arrival) error {
	if err := cmp.Or(r.Unfinished(), r.Locked()); err != nil {
		return err
	}
	p, err := r.planArrival(a)
	if err != nil {
		return err
	}
	for _, path := range p.writes {
		// Git cannot fill a folder that holds a file.
		if dir := p.submoduleOf(path); dir != "" && !r.hasRepository(dir) {
			return fmt.Errorf("it has work in the submodule %s; check that out first with `git submodule update --init`", dir)
		}
	}
	return nil
}

// Arrive checks out an arrival's branch and writes its files, unless that would
// lose a commit or anything uncommitted. It returns the paths that yielded to a different file.
func (r *Repo) Arrive(a Arrival) (yielded []string, err error) {
	err = r.changing(func() error {
		p, err := r.planArrival(a)
		if err != nil {
			return err
		}
		yielded = p.yielded
		return p.apply()
	})
	return yielded, err
}

type arrivalPlan struct {
	Arrival
	repo *Repo
	from Position
	// here, there and staged hold the files of the two commits and of the index.
	here, there, staged map[string]entry
	own                 pathSet
	// checkOuts go through git's filters, and writes do not. The index alone gets the marks.
	checkOuts, marks []change
	writes           []string
	leaving          pathSet
	yielded, blocked []string
}

func (r *Repo) planArrival(a Arrival) (p *arrivalPlan, err error) {
	p = &arrivalPlan{Arrival: a, repo: r, leaving: pathSet{}}
	if err := p.planHead(); err != nil {
		return nil, err
	}
	moved, err := r.ChangedPaths(p.from.Commit, p.To.Commit)
	if err := cmp.Or(err, p.read()); err != nil {
		return nil, err
	}
	paths := sortedSet(moved, slices.Collect(maps.Keys(a.Files)), slices.Collect(maps.Keys(a.Spent)))
	for _, path := range paths {
		if !IsWorkPath(path) {
			return nil, fmt.Errorf("the path %q leads out of the working tree", path)
		}
		p.planFile(path)
	}
	for _, path := range append(pathsOf(p.checkOuts), p.writes...) {
		if !p.leaving[path] && p.there[path].mode != modeSubmodule {
			// planFile has judged a file at the path itself.
			p.blocked = append(p.blocked, lists.Filter(r.obstacles(path, p.leaving), func(other string) bool { return other != path })...)
		}
	}
	if len(p.blocked) > 0 {
		return nil, &InTheWayError{sortedSet(p.blocked)}
	}
	return p, nil
}

func (p *arrivalPlan) planHead() (err error) {
	r, sent := p.repo, p.To.Commit
	if p.from, err = r.Position(); err != nil {
		return err
	}
	if p.To.Commit, err = r.Landing(p.To, p.Left); err != nil {
		return err
	}
	since, err := r.ChangedPaths(sent, p.To.Commit)
	if slices.ContainsFunc(since, func(path string) bool { _, loose := p.Files[path]; return loose && !p.Yielding[path] }) {
		return errParted(p.To.Branch)
	}
	p.Files = maps.Clone(p.Files)
	for _, path := range since {
		delete(p.Files, path)
	}
	if at := p.from.Commit; p.from.Branch == "" && at != p.Left && !r.Contains(p.To.Commit, at) && r.Stranded(at) {
		return errors.New("HEAD is at a commit that no branch has; give it one with `git branch NAME`")
	}
	if p.To.Branch != "" && p.To.Branch != p.from.Branch {
		return cmp.Or(err, r.RefuseCheckedOut(p.To.Branch))
	}
	return err
}

func (p *arrivalPlan) read() error {
	r := p.repo
	own, ownErr := r.Uncommitted()
	flagged, err := r.git("ls-files", "-vz").records()
	for _, record := range flagged {
		if record[0] != 'H' { // Git has been told to overlook its changes.
			own = append(own, record[len("H "):])
		}
	}
	p.own = newPathSet(own)
	var errs [3]error
	p.here, errs[0] = r.entries(p.from.Commit)
	p.there, errs[1] = r.entries(p.To.Commit)
	p.staged, errs[2] = r.staged()
	return errors.Join(ownErr, err, errors.Join(errs[:]...))
}

func (p *arrivalPlan) planFile(path string) {
	committed := change{path: path, from: p.here[path], to: p.there[path]}
	file, loose := p.Files[path]
	now, wanted := p.repo.FingerprintAt(path), committed.to.fingerprint()
	if loose {
		wanted = p.repo.Fingerprint(file)
	}
	free := now[0] == ' ' || now == wanted || now == p.Spent[path] || p.isClean(path, now)
	switch staged := p.staged[path]; {
	case !free && !loose && committed.from == committed.to:
		// It went away with the work, and the user has edited it since.
	case !free && p.Yielding[path]:
		p.yielded, p.marks = append(p.yielded, path), append(p.marks, committed)
	case !free, staged.exists() && staged != committed.from && staged != committed.to && now != staged.fingerprint():
		p.blocked = append(p.blocked, path)
	case loose:
		p.writes, p.marks, p.leaving[path] = append(p.writes, path), append(p.marks, committed), file.Gone
	default:
		p.checkOuts, p.leaving[path] = append(p.checkOuts, committed), !committed.to.exists()
	}
}

// isClean reports that git can bring a file back.
func (p *arrivalPlan) isClean(path, now string) bool {
	if e := p.here[path]; e.exists() {
		return !p.own[path] || now == e.fingerprint()
	}
	dir := p.submoduleOf(path)
	return dir != "" && !p.own[dir]
}

// submoduleOf returns the one that a path is in here, or "".
func (p *arrivalPlan) submoduleOf(path string) string {
	dir := parent(path)
	for dir != "" && p.here[dir].mode != modeSubmodule {
		dir = parent(dir)
	}
	return dir
}

// apply moves HEAD last. Until then, a repeated call finds files that are already as they should be.
func (p *arrivalPlan) apply() error {
	r := p.repo
	for _, path := range p.writes {
		if p.leaving[path] {
			r.removeFile(path)
		}
	}
	err := r.editIndex(func(x scratchIndex) error {
		if err := x.set(p.marks); err != nil {
			return err
		}
		return x.checkOut(p.checkOuts)
	})
	for _, path := range p.writes {
		if err == nil && !p.leaving[path] {
			err = r.writeFile(path, p.Files[path])
		}
	}
	switch {
	case err != nil:
		return err
	case p.To.Branch == "":
		return r.git("update-ref", "--no-deref", "-m", "ralph: import", "HEAD", p.To.Commit).run()
	}
	if err := r.PointBranch(p.To.Branch, p.To.Commit); err != nil {
		return err
	}
	return r.git("symbolic-ref", "-m", "ralph: import", "HEAD", branchRefs+p.To.Branch).run()
}
