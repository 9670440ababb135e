package fleet

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Sibling finds the other program of the pair, beside this one or else on the
// PATH. It refuses one of another version, since what they say to each other may change.
func Sibling(name, version string) (string, error) {
	path, err := exec.LookPath(name)
	if self, unknown := os.Executable(); unknown == nil {
		if beside, absent := exec.LookPath(filepath.Join(filepath.Dir(self), name)); absent == nil {
			path, err = beside, nil
		}
	}
	if err != nil {
		return "", fmt.Errorf("%s is neither beside this program nor on the PATH; a release has both, so install them together", name)
	}
	out, err := exec.Command(path, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", path, err)
	}
	if said := strings.TrimSpace(string(out)); !strings.HasSuffix(said, " "+version) {
		return "", fmt.Errorf("%s is %q, and this program is %s; install both from one release", path, said, version)
	}
	return path, nil
}
