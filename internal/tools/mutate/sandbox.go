package mutate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/text/lazy"
)

// harmless lists the variables that mutants get. No name or value tells a secret
// for sure, so all others are withheld.
var harmless = lazy.Compile(`^(PATH|LANG|LANGUAGE|LC_\w+|TZ|TERM|TMPDIR|USER|LOGNAME|SHELL|CI|RALPH_SLOT|` +
	`GO(ROOT|FLAGS|WORK|TOOLCHAIN|EXPERIMENT|DEBUG|MAXPROCS|OS|ARCH|COVERDIR)|CGO_\w+|CC|CXX|(C|CXX|CPP|LD)FLAGS|` +
	`(PKG_CONFIG|LIBRARY|LD_LIBRARY|DYLD_LIBRARY)_PATH|SDKROOT|DEVELOPER_DIR|NIX_(CFLAGS|LDFLAGS|CC|BINTOOLS)\w*|` +
	`PYTHON(PATH|HOME|USERBASE|WARNINGS|HASHSEED|UTF8)|PYTEST_(ADDOPTS|PLUGINS|DISABLE_PLUGIN_AUTOLOAD)|DJANGO_SETTINGS_MODULE|` +
	`VIRTUAL_ENV|CONDA_PREFIX|PYENV_(ROOT|VERSION)|UV_(PROJECT_ENVIRONMENT|CACHE_DIR)|(ASDF|MISE)_DATA_DIR|ASDF_DIR|` +
	`NODE_(PATH|OPTIONS|ENV)|NVM_DIR|(VOLTA|PNPM|COREPACK|RUSTUP|JAVA|ANDROID|GEM)_HOME|CLASSPATH|DOTNET_ROOT|BUNDLE_(GEMFILE|PATH)|` +
	`RUSTUP_TOOLCHAIN|RUST(DOC)?FLAGS|CARGO_BUILD_\w+)=`)

// toolchains are the parts of a home that builds need. The credentials of these tools lie beside them.
const toolchains = `.rustup .pyenv .nvm .volta .asdf .rbenv .sdkman .tool-versions .local/lib .local/share/mise .local/share/uv/python
	.local/share/pnpm .config/mise .cache/uv .cache/pypoetry .cache/node .cache/ms-playwright .m2/repository .m2/wrapper
	.gradle/caches .gradle/wrapper .nuget/packages Library/Python Library/Caches/pypoetry`

const offline = `GOPROXY=off CARGO_NET_OFFLINE=true npm_config_offline=true npm_config_update_notifier=false UV_OFFLINE=1 UV_NO_SYNC=1 PIP_NO_INDEX=1`

// confine fills an empty home, and returns the environment for mutants.
func confine(ctx context.Context, home, dir string, environ []string) ([]string, error) {
	env := slices.DeleteFunc(slices.Clone(environ), func(pair string) bool { return !harmless().MatchString(pair) })
	env = slices.Concat(env, strings.Fields(offline), goCaches(ctx, dir, environ),
		// Python would take a mutant of the same size and second for the file that it has cached.
		[]string{"HOME=" + home, "RALPH_WORKSPACE_ROOT=" + dir, "PYTHONDONTWRITEBYTECODE=1"})
	own := os.Getenv("HOME")
	// Cargo would build every dependency again if it found them by another path.
	env = append(env, "CARGO_HOME="+cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(own, ".cargo")))
	return env, errors.Join(link(own, home, toolchains), removeEnvFiles(dir))
}

func link(from, to, names string) (err error) {
	for name := range strings.FieldsSeq(names) {
		if _, missing := os.Stat(filepath.Join(from, name)); missing == nil && filepath.IsAbs(from) {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(filepath.Join(to, name)), 0o700), os.Symlink(filepath.Join(from, name), filepath.Join(to, name)))
		}
	}
	return err
}

// goCaches asks Go, since a file in the home may have moved them.
func goCaches(ctx context.Context, dir string, environ []string) (env []string) {
	command := exec.CommandContext(ctx, "go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN")
	command.Dir, command.Env = dir, environ
	output, _ := command.Output() // without Go, there are none
	for name, value := range gjson.ParseBytes(output).Map() {
		env = append(env, name+"="+value.Str)
	}
	return env
}

var (
	envFile = lazy.Compile(`^(\.env(\..+)?|.+\.env|\.envrc|\.npmrc)$`)
	sample  = lazy.Compile(`\.(example|sample|template)\b`)
)

// removeEnvFiles takes out those that are in git, or that worktree.setup made. A test's data stays.
func removeEnvFiles(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch name := entry.Name(); {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(strings.Fields(".git node_modules site-packages vendor testdata fixtures"), name):
			return fs.SkipDir
		case !entry.IsDir() && envFile().MatchString(name) && !sample().MatchString(name):
			return os.Remove(path)
		}
		return nil
	})
}
