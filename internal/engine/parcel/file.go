package parcel

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/ralph/ralph/internal/sys/git"
)

// bundleRefs holds the one ref of a parcel's bundle, which is named after the run.
const bundleRefs = "refs/ralph/parcel/"

var errTooLong = fmt.Errorf("it is larger than the limit of %d MiB", mostFileBytes>>20)

// MayWrite fails unless a path is free, or holds an earlier export of the same run.
func MayWrite(path, run string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if h, _ := git.ReadBundleHeader(file); len(h.Refs) == 1 && h.Refs[0].Name == bundleRefs+run {
			return nil
		}
	}
	return fmt.Errorf("%s exists, and is no export of this run; name another file, or remove it", path)
}

// Write stores what was last packed as a git bundle, without the history that the project's remotes
// have. It returns the file's size. A file that another clone would refuse is not written.
func (p *Packer) Write(packed Packed, path string) (size int64, _ error) {
	if err := p.verify(packed); err != nil {
		return 0, err
	}
	needs, err := p.store.Published(p.start)
	if err != nil {
		return 0, err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o600))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return 0, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), cause.Err)
	} else if err != nil {
		return 0, err
	}
	defer func() { _ = file.Cleanup() }()
	if err := p.store.WriteBundle(file, git.Ref{Name: bundleRefs + p.run.ID, Commit: packed.Commit}, needs); err != nil {
		return 0, err
	}
	if size, err = file.Seek(0, io.SeekEnd); err == nil && size > mostFileBytes {
		err = errTooLong
	} else if err == nil {
		err = git.MeasureBundle(io.NewSectionReader(file, 0, size), mostUnpackedBytes)
	}
	if errors.Is(err, errTooLong) || errors.Is(err, git.ErrBundleSize) {
		return 0, fmt.Errorf("%w; push the commits that the run began from, or commit and push its large files", explain(err))
	} else if err != nil {
		return 0, err
	}
	return size, file.CloseAtomicallyReplace()
}

func (p *Packer) verify(packed Packed) error {
	parcel, err := Open(p.store, packed.Commit)
	if err != nil {
		return err
	}
	defer parcel.Close()
	_, err = parcel.replay()
	if damage, ok := errors.AsType[damageError](err); ok {
		return fmt.Errorf("without its secrets %w", damage.error)
	}
	return err
}

// Read opens a bundle. Its objects are no part of the repository until the parcel is imported.
func Read(repo *git.Repo, path string) (*Parcel, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, explain(git.ErrNoBundle)
	case info.Size() > mostFileBytes:
		return nil, fmt.Errorf("%w, so `ralph export` did not write it", errTooLong)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	q, commit, err := quarantine(repo, io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return nil, explain(err)
	}
	p, err := Open(q.Repo, commit)
	if err != nil {
		q.Close()
		return nil, err
	}
	p.quarantine = q
	return p, nil
}

func quarantine(repo *git.Repo, file *io.SectionReader) (_ *git.Quarantine, commit string, _ error) {
	h, err := git.ReadBundleHeader(file)
	if err != nil {
		return nil, "", err
	} else if len(h.Refs) != 1 || !strings.HasPrefix(h.Refs[0].Name, bundleRefs) {
		return nil, "", errors.New("it is a git bundle, but holds no run; make one with `ralph export`")
	}
	if lacking := repo.Lacks(h.Needs); len(lacking) > 0 {
		return nil, "", fmt.Errorf("it builds on the commit %s, which this clone lacks, so it may be of another project; if not, %s",
			git.ShortHash(lacking[0]), fetchFirst)
	}
	q, err := repo.Quarantine(file, h, mostUnpackedBytes)
	return q, h.Refs[0].Commit, err
}

const fetchFirst = "run `git fetch` first, with --unshallow in a shallow clone"

func explain(err error) error {
	switch {
	case errors.Is(err, git.ErrNoBundle):
		return errors.New("it is not a file that `ralph export` wrote")
	case errors.Is(err, git.ErrBundleSize):
		return errTooLarge
	case errors.Is(err, git.ErrBundleHash):
		return errForeign
	case errors.Is(err, git.ErrBundleFault):
		return fmt.Errorf("%w or cut short; copy it, or export the run, again", git.ErrBundleFault)
	}
	return err
}

var errForeign = errors.New("it is a run of another project; import it in a clone of that one, or if this is one, " + fetchFirst)
