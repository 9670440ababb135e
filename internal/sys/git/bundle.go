package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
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
