package parcel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// A Parcel is a packed run whose names and sizes have been checked. The caller closes it.
type Parcel struct {
	Commit string
	Manifest

	repo   *git.Repo
	blobs  *git.ObjectReader
	files  map[string]git.Listed
	places places
	// quarantine holds the objects of a parcel that came in a file.
	quarantine *git.Quarantine
}

var errTooLarge = fmt.Errorf("it unpacks to more than the limit of %d GiB", mostUnpackedBytes>>30)

// A damageError says that a parcel is not as ralph packs them.
type damageError struct{ error }

func (e damageError) Error() string { return e.error.Error() + "; export the run again" }

// Open reads a parcel's manifest. It writes nothing.
func Open(repo *git.Repo, commit string) (*Parcel, error) {
	p := &Parcel{Commit: commit, repo: repo, blobs: repo.NewObjectReader(), places: placesIn(repo)}
	if err := p.open(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close ends the parcel's git process.
func (p *Parcel) Close() {
	p.blobs.Close()
	if p.quarantine != nil {
		p.quarantine.Close()
	}
}

func (p *Parcel) open() (err error) {
	if p.files, err = p.repo.List(p.Commit); err != nil {
		return damageError{err}
	}
	var size int64
	for _, f := range p.files {
		if size += f.Size; size > mostUnpackedBytes {
			return errTooLarge
		}
	}
	raw, err := p.read(manifestFile)
	if err == nil {
		err = json.Unmarshal(raw, &p.Manifest)
	}
	switch {
	case p.Format > Format:
		return fmt.Errorf("it has format %d, and this ralph reads up to %d; upgrade ralph", p.Format, Format)
	case err != nil || p.Format < 1:
		return damageError{errors.New("its manifest cannot be read")}
	}
	if err := errors.Join(p.check(), p.checkFiles()); err != nil {
		return damageError{err}
	}
	return nil
}

func (p *Parcel) checkFiles() error {
	for name := range p.files {
		if inRun, is := strings.CutPrefix(name, runDir); !git.IsWorkPath(name) || is && !travels(inRun) {
			return errOutside(name)
		}
	}
	return nil
}

func (p *Parcel) read(name string) ([]byte, error) {
	f, found := p.files[name]
	if !found {
		return nil, fmt.Errorf("it lacks %s", name)
	}
	return p.blobs.Read(f.ID)
}

// namesIn lists the files of one of the parcel's folders, in order.
func (p *Parcel) namesIn(dir string) (names []string) {
	for name := range p.files {
		if rest, inside := strings.CutPrefix(name, dir); inside {
			names = append(names, rest)
		}
	}
	slices.Sort(names)
	return names
}

// Extra returns a file that the packer's caller added. It has this clone's paths.
func (p *Parcel) Extra(name string) (data []byte, found bool) {
	data, err := p.read(extraDir + name)
	return p.places.fill(data), err == nil
}

// filesOf returns a tree's uncommitted files as they were packed, and names those of them that git ignored.
func (p *Parcel) filesOf(tree int) (all map[string]git.File, papers []string, err error) {
	all = map[string]git.File{}
	if t := p.Trees[tree]; t.Snapshot != "" {
		if all, err = p.repo.Loose(t.Head, t.Snapshot); err != nil {
			return nil, nil, damageError{err}
		}
	}
	papers = slices.DeleteFunc(p.namesIn(paperName(tree, "")), func(name string) bool { _, loose := all[name]; return loose })
	for _, name := range papers {
		data, err := p.read(paperName(tree, name))
		if err != nil {
			return nil, nil, err
		}
		all[name] = git.File{Data: data, Executable: p.files[paperName(tree, name)].Executable}
	}
	return all, papers, nil
}

// journal returns the whole of it, as it was packed.
func (p *Parcel) journal() (lines []byte, _ error) {
	for _, name := range p.namesIn(journalDir) {
		piece, err := p.read(journalDir + name)
		if err != nil {
			return nil, err
		}
		lines = append(lines, piece...)
	}
	return lines, nil
}

// replay checks that the journal is whole, that it is the run's, and that it leads ralph to no file of another's.
func (p *Parcel) replay() (*story, error) {
	lines, err := p.journal()
	if err != nil {
		return nil, err
	}
	s, err := storyOf(lines)
	switch {
	case errors.Is(err, errNewerJournal):
		return nil, err
	case err != nil:
		return nil, damageError{fmt.Errorf("its journal does not replay: %w", err)}
	case s.Loop == nil || s.Loop.Run().ID != p.Run:
		return nil, damageError{errors.New("it does not hold the run's journal")}
	}
	for name := range s.notes {
		place, rest, _ := strings.Cut(name, "/")
		_, _, inTree := noteAt(workspace.Run{ID: p.Run}, p.Prefix, name)
		if tokens().MatchString(name) {
			inTree = git.IsWorkPath(rest) && !tokens().MatchString(rest) &&
				(place == token("top") || place == token("checkout") || place == token("run") && path.Dir(path.Dir(rest)) == outsideDir)
		}
		if !inTree {
			return nil, errOutside(name)
		}
	}
	return s, nil
}

var errNewerJournal = errors.New("its journal was written by a newer ralph; upgrade ralph")

func storyOf(lines []byte) (*story, error) {
	s := newStory()
	for line := range bytes.Lines(lines) {
		record, err := journal.Parse(line)
		if record.Format > journal.Format {
			return nil, errNewerJournal
		} else if err == nil && record.Seq != s.Seq+1 {
			err = errors.New("a record is missing")
		}
		var step journal.Step
		if err == nil {
			step, err = s.Play(record)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", s.Seq+1, err)
		}
		s.add(step)
	}
	return s, nil
}
