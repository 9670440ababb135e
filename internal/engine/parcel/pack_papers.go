package parcel

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/ralph/ralph/internal/engine/host"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/secret"
)

// largestPapers is the size of the largest ignored folder that is searched. Larger ones hold dependencies or build output.
const largestPapers = 16 << 20

// findPapers picks the files that travel although git ignores them: the run's notes, plans and reviews.
func (k *packing) findPapers(v *view) error {
	v.papers = map[string]string{}
	if v.repo != nil {
		ignored, err := v.repo.Ignored()
		if err != nil {
			return err
		}
		k.learnIgnored(v.repo, ignored)
		for _, entry := range ignored {
			k.searchIgnored(v, entry)
		}
	}
	for name, hash := range k.notes {
		tree, file, inTree := noteAt(k.run, k.prefix, name)
		switch {
		case !inTree || tree != path.Base(cmp.Or(v.name, ".")) || name == k.w.Memories() || k.changed[file]:
		case v.repo != nil && k.ended():
			v.papers[file] = filepath.Join(v.repo.Top, file)
		case hash != "":
			v.papers[file] = host.NoteCopy(k.run, hash)
		}
	}
	return nil
}

// noteAt returns the last part of the name of a note's tree, which is "." for the run's own, and the note's path there.
func noteAt(run workspace.Run, prefix, name string) (tree, file string, inTree bool) {
	tree, file = ".", path.Join(prefix, name)
	if rest, inItem := strings.CutPrefix(name, path.Join(workspace.WorktreesDir, run.ID)+"/"); inItem {
		tree, file, _ = strings.Cut(rest, "/")
	}
	return tree, file, !path.IsAbs(name) && git.IsWorkPath(file)
}

func (k *packing) learnIgnored(repo *git.Repo, ignored []string) {
	for _, name := range lists.Filter(ignored, holdsSecrets) {
		k.learnFrom(name, k.unread(filepath.Join(repo.Top, name)), nil)
	}
}

// holdsSecrets passes over a dependency's files, such as a parser's tokens.json.
func holdsSecrets(ignored string) bool {
	return secret.IsFile(ignored) && !dependencies().MatchString(ignored)
}

var dependencies = lazy.Compile(`(^|/)(node_modules|vendor|site-packages)/`)

func (k *packing) searchIgnored(v *view, entry string) {
	top := filepath.Join(v.repo.Top, entry)
	k.bulky[top] = k.bulky[top] || files.Exceeds(top, largestPapers)
	if k.bulky[top] && !k.included.Names(path.Clean(entry)) {
		if k.isWritten(entry) {
			v.uncommitted = append(v.uncommitted, entry)
		}
		return
	}
	// What cannot be read cannot travel.
	_ = walkFiles(top, func(name string) error {
		file := filepath.Join(top, strings.TrimPrefix(name, top))
		name = strings.TrimPrefix(file, v.repo.Top+"/")
		if k.isPaper(v, entry, name, file) {
			v.papers[name] = file
		} else if holdsSecrets(name) {
			k.learnFrom(name, k.unread(file), nil)
		}
		return nil
	})
}

// isPaper tells the run's ignored work, such as a plan, from the user's ignored files and from what tools leave.
func (k *packing) isPaper(v *view, entry, name, file string) bool {
	_, came := k.crossed.Trees[v.Copy].Files[name]
	switch {
	case !git.IsWorkPath(name), strings.Contains("/"+name, "/"+workspace.AgentDir+"/"), strings.Contains("/"+name, "/"+workspace.OutboxDir+"/"):
		return false
	case k.isGiven(name):
		return true
	case secret.IsFile(name):
		return false
	case came || k.isNeeded(name):
		return true
	}
	info, err := os.Lstat(file)
	if err != nil || info.ModTime().Before(k.began()) {
		return false
	}
	if k.isWritten(entry) || workspace.Borrowed(name) {
		return true
	}
	return (files.IsMarkdown(name) || path.Ext(name) == ".txt") && k.atWork(v.name, info.ModTime()) && !byTools().MatchString(name) && !k.inItem(v, file)
}

var byTools = lazy.Compile(`(^|/)(node_modules|vendor|\.?venv|site-packages|\.tox|target|build|dist|[^/]*(cache_*|\.egg-info))/`)

// inItem reports a file of a worktree that lies inside the tree.
func (k *packing) inItem(v *view, file string) bool {
	for top := range k.tops {
		if len(top) > len(v.repo.Top) && strings.HasPrefix(file, top+"/") {
			return true
		}
	}
	return false
}

// isWritten reports an ignored file or folder that a hat's `writes` spells out.
func (k *packing) isWritten(entry string) bool {
	entry, inside := strings.CutPrefix(entry, k.prefix)
	for pattern := range k.writes {
		if inside && entry != ".ralph/" && (pattern == entry || strings.HasSuffix(entry, "/") && strings.HasPrefix(pattern+"/", entry)) {
			return true
		}
	}
	return false
}

func paperName(tree int, name string) string { return fmt.Sprintf("%s%d/%s", papersDir, tree, name) }

// paper returns how an ignored file is rewritten.
func (k *packing) paper(name string) func([]byte) ([]byte, error) {
	return func(data []byte) ([]byte, error) {
		if k.given[name] {
			return data, nil
		}
		return k.rewriteText(k.Mask(name, data, nil))
	}
}
