package workcopy

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/glob"
)

// IncludeFile names more ignored files for each copy, in gitignore's syntax.
// Several agent CLIs read it for their own worktrees.
const IncludeFile = ".worktreeinclude"

// The ignored files that a copy gets with no settings, in any folder.
var (
	dependencies = anywhere(`node_modules .yarn .pnp.* .venv venv *.egg-info _version.py vendor .bundle .husky`)
	toolSettings = anywhere(`.python-version .nvmrc .tool-versions go.work go.work.sum .taskmaster/state.json
		AGENTS.md CLAUDE.md CLAUDE.local.md GEMINI.md`)
	secrets = anywhere(`.env .env.* *.env .envrc .npmrc .claude/settings.local.json`)

	usual      = slices.Concat(dependencies, toolSettings, secrets)
	everything = glob.Set{"**"}
)

func anywhere(names string) (set glob.Set) {
	for name := range strings.FieldsSeq(names) {
		set = append(set, "**/"+name)
	}
	return set
}

const ralphDir = ".ralph"

// private is what belongs to the runs in one working tree.
var private = anywhere(`.ralph/agent .ralph/outbox .ralph/state .ralph/worktrees .ralph/events*.jsonl .ralph/*.log
	.ralph/loop.lock .ralph/current-* .ralph/*-requested .ralph/suspend-state.json .worktrees`)

// A choice says which of one repository's ignored files a copy gets.
type choice struct {
	// paths are from the top of the checkout. None lies in another.
	paths []string
	// left lists the ignored paths of which the copy gets nothing.
	left []string
	// except matches what is not to be taken from the chosen folders.
	except glob.Set
}

// A chooser judges the ignored paths of a repository that lies at prefix in the checkout.
type chooser struct {
	Maker
	prefix string
	// asked holds the user's globs, which overrule the usual ones.
	asked glob.Set
	// included is what the include file names, ignored or not, sorted.
	included []string
	// copies is the folder of the other copies.
	copies string
	choice
}

func (m Maker) choose(repo *git.Repo, globs []string) (choice, error) {
	c := chooser{Maker: m, copies: m.Folder()}
	c.prefix, _ = files.Below(m.From.Top, repo.Top)
	ignored, err := repo.Ignored()
	if err != nil {
		return choice{}, err
	}
	ignored = slices.DeleteFunc(ignored, func(name string) bool { return private.Match(path.Clean(name)) })
	if err := c.readWishes(repo, ignored, globs); err != nil {
		return choice{}, err
	}
	for i, name := range ignored {
		// Git also lists a folder that merely has nothing but ignored files.
		isLeaf := i+1 == len(ignored) || !strings.HasSuffix(name, "/") || !strings.HasPrefix(ignored[i+1], name)
		c.consider(path.Join(c.prefix, name), isLeaf)
	}
	return c.choice, nil
}

func (c *chooser) readWishes(repo *git.Repo, ignored, globs []string) (err error) {
	if c.asked, err = c.From.Globs(slices.Concat(c.Settings.Copy, globs)); err != nil {
		return err
	}
	if slices.ContainsFunc(c.asked, glob.IsException) {
		c.except = negated(c.asked)
	}
	if c.included, err = c.readIncludeFile(repo); err != nil || !slices.ContainsFunc(ignored, func(name string) bool { return name != ralphDir+"/" }) {
		return err
	}
	hooks, err := repo.HooksDir()
	if hooks != "" && hooks != "." {
		c.asked = slices.Insert(c.asked, 0, glob.Quote(path.Join(c.prefix, hooks)))
	}
	return err
}

func (c *chooser) readIncludeFile(repo *git.Repo) (paths []string, err error) {
	file := filepath.Join(repo.Top, IncludeFile)
	if !files.Exists(file) {
		return nil, nil
	}
	paths, err = repo.UntrackedUnder(file)
	for i, name := range paths {
		paths[i] = path.Join(c.prefix, name)
	}
	slices.Sort(paths)
	return paths, err
}

func (c *chooser) consider(name string, isLeaf bool) {
	before := len(c.paths)
	_, holdsCopies := files.Below(c.abs(name), c.copies)
	switch {
	case before > 0 && strings.HasPrefix(name, c.paths[before-1]+"/"):
	case holdsCopies || path.Base(name) == ralphDir:
		if isLeaf {
			c.searchIn(name)
		}
	case c.wants(name, usual) || files.Exists(c.abs(name+"/pyvenv.cfg")) && c.wants(name, everything):
		c.paths = append(c.paths, name)
	case !isLeaf:
	case c.AllIgnored && c.wants(name, everything) && !files.Exceeds(c.abs(name), MostIgnored):
		c.paths = append(c.paths, name)
	default:
		if c.searchIn(name); len(c.paths) == before {
			c.left = append(c.left, name)
		}
	}
}

// MostIgnored is the size of the largest ignored folder that a copy takes unasked.
const MostIgnored = 512 << 20

// wants lays the user's globs over those that would hold without them.
func (c *chooser) wants(name string, otherwise glob.Set) bool {
	return slices.Concat(otherwise, c.asked).Match(name) && !c.withholds(name)
}

func (m Maker) withholds(name string) bool {
	return m.NoSecrets && slices.ContainsFunc(secrets, func(pattern string) bool {
		matched, _ := path.Match(path.Base(pattern), path.Base(name))
		// A virtual environment may be called .env too.
		return matched && !files.Exists(m.abs(name+"/pyvenv.cfg"))
	})
}

// searchIn takes what was asked for from an ignored path that is not wanted whole.
func (c *chooser) searchIn(name string) {
	first, _ := slices.BinarySearch(c.included, name+"/")
	end, _ := slices.BinarySearch(c.included, name+"0") // the byte after the slash
	found := slices.Clone(c.included[first:end])
	if _, isIncluded := slices.BinarySearch(c.included, name); isIncluded {
		found = append(found, name)
	}
	if c.asked.Names(name) {
		found = append(found, c.askedIn(name)...)
	}
	for _, inner := range found {
		if _, inCopy := files.Below(c.copies, c.abs(inner)); !inCopy && c.wants(inner, everything) && !private.Match(inner) {
			c.paths = append(c.paths, inner)
		}
	}
}

// askedIn walks an ignored folder that a glob spells out.
func (c *chooser) askedIn(dir string) (paths []string) {
	_ = filepath.WalkDir(c.abs(dir), func(file string, e fs.DirEntry, err error) error {
		name, _ := files.Below(c.From.Top, file)
		if err != nil || name == dir || !c.asked.Match(name) {
			return nil
		}
		if paths = append(paths, name); e.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

// negated returns the set that matches what the exceptions of another take back.
func negated(set glob.Set) (inverse glob.Set) {
	for _, pattern := range set {
		if rest, ok := strings.CutPrefix(pattern, "!"); ok {
			inverse = append(inverse, rest)
		} else {
			inverse = append(inverse, "!"+pattern)
		}
	}
	return inverse
}

func (m Maker) abs(name string) string { return filepath.Join(m.From.Top, name) }

// LeftOut lists the ignored paths that a copy with these globs does not get.
func (m Maker) LeftOut(globs []string) ([]string, error) {
	c, err := m.choose(m.From, globs)
	return c.left, err
}
