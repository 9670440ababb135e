package workcopy

import (
	"os"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/git"
)

func TestAnEditableInstallRunsTheCopysCode(t *testing.T) {
	testkit.Costly(t)
	// setuptools writes a .pth file for a src folder, and otherwise a finder.
	for name, c := range map[string]struct{ env, code, dir string }{
		"pth":                  {env: ".venv", code: "src/app"},
		"finder, with a space": {env: ".venv", code: "app", dir: "../my copies"},
		"pth outside":          {env: "../env", code: "src/app"},
		"finder outside":       {env: "../env", code: "app"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := project(t, `printf '%s\n' .venv '*.egg-info' __pycache__ >.gitignore
				printf '[project]\nname = "app"\nversion = "1"\nscripts = {app = "app:main"}\n' >pyproject.toml
				put `+c.code+`/__init__.py 'def main(): print("checkout")'; put docs/index; commit first
				python3 -m venv --without-pip --system-site-packages `+c.env+`
				`+c.env+`/bin/python -m pip -q install --no-index --no-build-isolation --no-cache-dir -e .; `+c.env+`/bin/app`)
			activated := []string{"VIRTUAL_ENV=" + m.abs(c.env), "PATH=" + m.abs(c.env) + "/bin:" + os.Getenv("PATH")}
			m.Environ, m.Settings.Dir = append(os.Environ(), activated...), c.dir
			const run = `cd docs; app; python3 -c 'import app; app.main()'`

			top := open(t, m, "a")
			sh(t, top, `put `+c.code+`/__init__.py 'def main(): print("copy")'; commit copy`)
			inner := open(t, Maker{From: testkit.Must(git.Open(top))}, "inner")
			sh(t, inner, `put `+c.code+`/__init__.py 'def main(): print("inner")'`)
			equal(t, sh(t, top, run, activated...), "copy\ncopy")
			equal(t, sh(t, inner, run, activated...), "inner\ninner")
			equal(t, sh(t, m.From.Top, run, activated...), "checkout\ncheckout")
			if c.env == ".venv" {
				equal(t, sh(t, top, `.venv/bin/app; . .venv/bin/activate; echo "$VIRTUAL_ENV"`), "copy\n"+top+"/.venv")
			}
		})
	}
}
