package workcopy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lazy"
)

// A move says that what was in one folder is now in another.
type move struct{ from, to string }

// moves are tried in order.
type moves []move

// path returns where a path has moved to, if it has.
func (all moves) path(path string) (string, bool) {
	for _, m := range all {
		if inner, inside := files.Below(m.from, path); inside {
			return filepath.Join(m.to, inner), true
		}
	}
	return path, false
}

// text moves the paths that a text names. It leaves a binary as it is.
func (all moves) text(text string) string {
	if strings.ContainsRune(text, 0) || !slices.ContainsFunc(all, func(m move) bool { return strings.Contains(text, m.from) }) {
		return text
	}
	var moved strings.Builder
	for at := 0; at < len(text); {
		i := slices.IndexFunc(all, func(m move) bool { return namesAt(text, at, m.from) })
		if i < 0 {
			moved.WriteByte(text[at])
			at++
		} else {
			moved.WriteString(all[i].to)
			at += len(all[i].from)
		}
	}
	return moved.String()
}

// namesAt tells the folder /src/app from /src/app2, and from /mnt/src/app.
func namesAt(text string, at int, folder string) bool {
	const edges = "/\"'`:;,=!()[]{} \t\r\n"
	end := at + len(folder)
	return strings.HasPrefix(text[at:], folder) &&
		(at == 0 || strings.IndexByte(edges, text[at-1]) >= 0) && (end == len(text) || strings.IndexByte(edges, text[end]) >= 0)
}

// mayNameTheCheckout recognises the files in which installers and people write
// absolute paths: launchers, the pointers of editable installs, and env files.
func mayNameTheCheckout(path string, size int64) bool {
	const largest = 1 << 20
	dir, name := filepath.Split(path)
	switch ext := filepath.Ext(name); {
	case size > largest:
		return false
	case ext == ".pth" || ext == ".egg-link" || ext == ".env" || strings.HasPrefix(name, ".env") || strings.HasPrefix(name, ".pnpm-workspace-state"):
		return true
	}
	return slices.Contains([]string{"bin", ".bin", "site-packages"}, filepath.Base(dir)) ||
		slices.Contains([]string{"pyvenv.cfg", "direct_url.json", ".modules.yaml", "go.work"}, name)
}

// bareActivation is a path that an activate script left unquoted, since it had no space in it then.
var bareActivation = lazy.Compile(`(?m)^([ \t]*(?:export VIRTUAL_ENV=|VIRTUAL_ENV=|set -gx VIRTUAL_ENV |setenv VIRTUAL_ENV ))(/[^\n"']* [^\n"']*)$`)

// runnable mends what a longer path, or one with a space, would break in a script.
func runnable(script string) string {
	return withSoundShebang(bareActivation().ReplaceAllString(script, "$1'$2'"))
}

var pythonShebang = lazy.Compile(`\A#!(/[^\n]*/bin/(?:python|pypy)[\d.]*)\n`)

// withSoundShebang has the shell start an interpreter whose path the kernel
// cannot take. The second line is a command to the shell, and a string to Python.
func withSoundShebang(script string) string {
	const longest = 125
	match := pythonShebang().FindStringSubmatch(script)
	if match == nil || len(match[1]) <= longest && !strings.Contains(match[1], " ") {
		return script
	}
	return fmt.Sprintf("#!/bin/sh\n\"exec\" \"%s\" \"$0\" \"$@\"\n%s", match[1], script[len(match[0]):])
}
