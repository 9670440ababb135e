package files

import (
	"errors"
	"os"
	"testing"
)

func TestACopyMakesNothingBehindALink(t *testing.T) {
	from, to, outside := t.TempDir(), t.TempDir(), t.TempDir()
	err := errors.Join(
		Replace(from+"/linked/deep/file", nil, 0o600), Replace(from+"/plain/deep/file", nil, 0o600), os.Symlink(outside, to+"/linked"),
	)
	if err := errors.Join(err, CopyTree(from, to, func(string) bool { return false })); err != nil {
		t.Fatal(err)
	}
	if Exists(outside + "/deep") {
		t.Error("a folder was made outside the tree")
	}
	if !Exists(to + "/plain/deep/file") {
		t.Error("the file in a plain folder was not copied")
	}
}
