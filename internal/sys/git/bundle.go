package git

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

// What can be wrong with a bundle.
var (
	ErrNoBundle    = errors.New("it is not a git bundle")
	ErrBundleSize  = errors.New("it unpacks to too much")
	ErrBundleHash  = errors.New("its objects are named by another hash")
	ErrBundleFault = errors.New("it is damaged")
)

// A BundleHeader says what a bundle holds, and which commits it builds on.
type BundleHeader struct {
	Refs  []Ref
	Needs []string

	format string
	length int64
}

// ReadBundleHeader reads the start of a file.
func ReadBundleHeader(file io.ReaderAt) (BundleHeader, error) {
	const longest = 1 << 20
	h, in := BundleHeader{format: "sha1"}, bufio.NewReader(io.NewSectionReader(file, 0, longest))
	line, _ := in.ReadString('\n')
	if line != "# v2 git bundle\n" && line != "# v3 git bundle\n" {
		return h, ErrNoBundle
	}
	for h.length = int64(len(line)); line != "\n"; h.length += int64(len(line)) {
		var err error
		if line, err = in.ReadString('\n'); err != nil {
			return h, ErrBundleFault
		}
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch format, names := strings.CutPrefix(id, "@object-format="); {
		case id == "":
		case names:
			h.format = format
		case !IsID(strings.TrimPrefix(id, "-")):
			return h, ErrBundleFault
		case id[0] == '-':
			h.Needs = append(h.Needs, id[1:])
		default:
			h.Refs = append(h.Refs, Ref{name, id})
		}
	}
	return h, nil
}

func (h BundleHeader) pack(file *io.SectionReader) io.Reader {
	return io.NewSectionReader(file, h.length, file.Size()-h.length)
}

// IsID reports that a text is the whole name of an object.
func IsID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// Published returns the latest commits in another's history that a remote has,
// or at which a shallow clone ends.
func (r *Repo) Published(commit string) (edge []string, _ error) {
	if commit == "" {
		return nil, nil
	}
	shallow, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	args := append([]string{"rev-list", "--boundary", "--ignore-missing", commit, "--not", "--remotes"}, strings.Fields(string(shallow))...)
	out, err := r.git(args...).output()
	if out == "" {
		return []string{commit}, err
	}
	for id := range strings.FieldsSeq(out) {
		if id[0] == '-' {
			edge = append(edge, id[1:])
		}
	}
	return edge, err
}

// WriteBundle writes a commit, under a name, with its history back to those that it needs.
func (r *Repo) WriteBundle(out io.Writer, ref Ref, needs []string) error {
	header, revisions := "# v2 git bundle\n", ref.Commit+"\n"
	if r.objects.format != "sha1" {
		header = "# v3 git bundle\n@object-format=" + r.objects.format + "\n"
	}
	for _, id := range needs {
		header, revisions = header+"-"+id+"\n", revisions+"^"+id+"\n"
	}
	if _, err := fmt.Fprintf(out, "%s%s %s\n\n", header, ref.Commit, ref.Name); err != nil {
		return err
	}
	return r.git("pack-objects", "-q", "--stdout", "--revs", "--delta-base-offset").stream(strings.NewReader(revisions), out)
}

// Lacks returns those of the commits that the repository does not have.
func (r *Repo) Lacks(commits []string) []string {
	objects := r.NewObjectReader()
	defer objects.Close()
	return lists.Filter(commits, func(id string) bool {
		kind, _, _ := objects.lookUp(id)
		return kind != "commit"
	})
}

// Related reports that some of a commit's history is on a branch, a tag or a remote here.
func (r *Repo) Related(commit string) (bool, error) {
	all, allErr := r.git("rev-list", "--count", commit).line()
	alone, err := r.git("rev-list", "--count", commit, "--not", "--all").line()
	return all != alone, cmp.Or(allErr, err)
}

// A Quarantine is a repository that also sees a bundle's objects, which are no
// part of it until they are admitted. The caller closes it.
type Quarantine struct {
	*Repo
	home objectStore
}

// Quarantine reads a bundle whose objects come to no more than most bytes, and checks that they are whole.
func (r *Repo) Quarantine(file *io.SectionReader, h BundleHeader, most int64) (_ *Quarantine, err error) {
	if h.format != r.objects.format {
		return nil, ErrBundleHash
	}
	if err := MeasureBundle(file, most); err != nil {
		return nil, err
	}
	apart := *r
	// `git gc` clears away a folder of this name that a killed process leaves.
	if apart.objects.dir, err = os.MkdirTemp(r.objects.dir, "tmp_objdir-ralph-"); err != nil {
		return nil, err
	}
	apart.env = []string{"GIT_OBJECT_DIRECTORY=" + apart.objects.dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + quoteAlternate(r.objects.dir)}
	q := &Quarantine{&apart, r.objects}
	if err := q.fill(h.pack(file), h.Refs); err != nil {
		q.Close()
		return nil, err
	}
	return q, nil
}

// Seeing returns this working tree with the objects that another of the repository sees.
func (r *Repo) Seeing(other *Repo) *Repo {
	tree := *r
	tree.objects, tree.env = other.objects, other.env
	return &tree
}

func quoteAlternate(dir string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(dir) + `"`
}

// blemishes are what old histories have, and do no harm, unlike a tree that leads to .. or .git.
const blemishes = `zeroPaddedFilemode badFilemode treeNotSorted missingEmail badEmail badName missingNameBeforeEmail
	missingSpaceBeforeEmail missingSpaceBeforeDate badDate badDateOverflow badTimezone zeroPaddedDate multipleAuthors nulInCommit`

func (q *Quarantine) fill(pack io.Reader, refs []Ref) error {
	if err := os.Mkdir(filepath.Join(q.objects.dir, "pack"), 0o777); err != nil {
		return err
	}
	strict := "--strict=" + strings.Join(strings.Fields(blemishes), "=ignore,") + "=ignore"
	err := q.git("index-pack", "--stdin", "--fix-thin", strict).stream(pack, io.Discard)
	for _, ref := range refs {
		err = cmp.Or(err, q.git("rev-list", "--objects", "--quiet", ref.Commit, "--not", "--all").run())
	}
	if failure, ok := errors.AsType[*CommandError](err); ok && !strings.Contains(failure.Stderr, "write") {
		return ErrBundleFault
	}
	return err
}

// Admit makes the objects the repository's own.
func (q *Quarantine) Admit() error {
	from, to := filepath.Join(q.objects.dir, "pack"), filepath.Join(q.home.dir, "pack")
	entries, err := os.ReadDir(from)
	if err := cmp.Or(err, os.MkdirAll(to, 0o777)); err != nil {
		return err
	}
	// The index comes last, since git takes it as the sign of a whole pack.
	for _, e := range slices.Backward(entries) {
		if err := os.Rename(filepath.Join(from, e.Name()), filepath.Join(to, e.Name())); err != nil {
			return err
		}
	}
	return nil
}

// Close discards what was not admitted.
func (q *Quarantine) Close() { os.RemoveAll(q.objects.dir) }
