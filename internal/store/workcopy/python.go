package workcopy

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lazy"
)

// editableFolders returns the folders of the checkout from which a Python that
// lives outside it imports. Such an environment is not copied, so a copy puts
// its own folders ahead of it on PYTHONPATH.
func editableFolders(repo *git.Repo, environ []string) (folders []string) {
	if !isPython(repo.Top) && !isPython(repo.Workspace()) {
		return nil
	}
	for _, site := range siteFolders(repo.Workspace(), environ) {
		if _, inside := files.Below(repo.Top, site); inside {
			continue
		}
		for _, root := range importRoots(site) {
			if folder, inside := files.Below(repo.Top, files.RealPath(root)); inside && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

func isPython(dir string) bool {
	return files.Exists(filepath.Join(dir, "pyproject.toml")) || files.Exists(filepath.Join(dir, "setup.py"))
}

// siteFolders asks the Python on PATH where its packages are.
func siteFolders(dir string, environ []string) []string {
	python, err := proc.LookPath("python3", dir, environ)
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	ask := exec.CommandContext(ctx, python, "-B", "-c", `import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\n")`)
	ask.Dir, ask.Env = dir, environ
	out, _ := ask.Output()
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == '\n' })
}

// finderEntry is a top-level package and its place, in the finder of an editable install.
var finderEntry = lazy.Compile(`['"]\w+['"][:,] ['"](/[^'"]+?)(?:/__init__\.py)?['"]`)

// importRoots returns the folders that the editable installs in a site folder import from.
func importRoots(site string) (roots []string) {
	entries, _ := os.ReadDir(site)
	for _, e := range entries {
		switch name := e.Name(); {
		case strings.HasSuffix(name, ".pth"):
			text, _ := os.ReadFile(filepath.Join(site, name))
			for line := range strings.Lines(string(text)) {
				if filepath.IsAbs(line) {
					roots = append(roots, strings.TrimSpace(line))
				}
			}
		case strings.Contains(name, "editable") && strings.HasSuffix(name, ".py"):
			text, _ := os.ReadFile(filepath.Join(site, name))
			for _, match := range finderEntry().FindAllStringSubmatch(string(text), -1) {
				roots = append(roots, filepath.Dir(match[1]))
			}
		}
	}
	return roots
}
