package released

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ralph/ralph/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// TestStored carries on from where a release left each project.
func TestStored(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scripts(t, "testdata/resume"))
}

func scripts(t *testing.T, dir string) testscript.Params {
	params := scenario.Params(t, dir)
	params.UpdateScripts = false // what a release did is not open to correction
	params.Cmds["unpack"] = cmdUnpack
	return params
}

// rootMark stands in an archive for the folder that it was made in.
const rootMark = "@ROOT@"

// cmdUnpack is `unpack NAME`: it puts testdata/stored/NAME.tar.gz in $WORK.
func cmdUnpack(ts *testscript.TestScript, _ bool, args []string) {
	root, err := filepath.EvalSymlinks(ts.Getenv("WORK"))
	ts.Check(err)
	packed, err := os.ReadFile(filepath.Join("testdata", "stored", args[0]+".tar.gz"))
	ts.Check(err)
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	ts.Check(err)
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		ts.Check(err)
		ts.Check(extract(root, header, archive))
	}
}

func extract(root string, header *tar.Header, content io.Reader) error {
	path, mode := filepath.Join(root, header.Name), header.FileInfo().Mode().Perm()
	switch header.Typeflag {
	case tar.TypeDir:
		return os.MkdirAll(path, mode)
	case tar.TypeSymlink:
		return os.Symlink(strings.ReplaceAll(header.Linkname, rootMark, root), path)
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return os.WriteFile(path, bytes.ReplaceAll(data, []byte(rootMark), []byte(root)), mode)
}
