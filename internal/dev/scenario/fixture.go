package scenario

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// cmdFixture is `fixture NAME…`: it unpacks each testdata/fixtures/NAME.txt into
// $WORK. A file that is there already is added to, so fixtures can be combined.
func cmdFixture(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		archive, err := txtar.ParseFile(filepath.Join(root(), "internal/dev/scenario/testdata/fixtures", name+".txt"))
		ts.Check(err)
		for _, file := range archive.Files {
			path, mode := filepath.Join(ts.Getenv("WORK"), file.Name), os.FileMode(0o644)
			if filepath.Dir(file.Name) == "bin" {
				mode = 0o755
			}
			old, _ := os.ReadFile(path)
			ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
			ts.Check(os.WriteFile(path, append(old, file.Data...), mode))
		}
	}
}
