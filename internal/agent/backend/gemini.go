package backend

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"
)

//go:embed gemini-bash.sh
var geminiBash string

const (
	// geminiKeeps begins the names that gemini always passes on to its shell.
	geminiKeeps = "GEMINI_CLI_"
	// geminiSilence is how long gemini lets a command print nothing.
	geminiSilence = 5 * time.Minute

	geminiAdvice = "Your read_file tool refuses files that git ignores, such as the scratchpad. Read those in the shell."
)

// standInForGeminisBash puts a script first on PATH to set up gemini's shell,
// since its settings can only come from the user's files or root's. The script
// keeps a quiet command alive. Unless the CLI's own permissions are to hold, it
// also turns git's hooks back on, as they are in every other CLI's shell.
func standInForGeminisBash(in *invocation, r Request) error {
	in.environ = append(in.environ, fmt.Sprintf("%sRALPH_PATIENCE=%.0f", geminiKeeps, (r.commandLimit()-geminiSilence).Seconds()))
	if r.Permissions != none {
		in.environ = append(in.environ, geminiKeeps+"RALPH_HOOKS=on")
	}
	if in.environ.get("GITHUB_SHA") != "" || in.environ.get("SURFACE") == "Github" {
		in.packForGemini()
	}
	return in.putOnPath(r, "bash", geminiBash)
}

// packForGemini is for GitHub Actions, where gemini withholds nearly the whole
// environment from its shell. ralph's variables travel under the prefix that it
// keeps, and the stand-in gives them their names back.
func (in *invocation) packForGemini() {
	// Packing is left to a shell, since package proc adds its variable last.
	names := append(in.environ.setByRalph(), "RALPH_LINEAGE")
	var pack strings.Builder
	for _, name := range names {
		fmt.Fprintf(&pack, `export %s="$%s"`+"\n", geminiKeeps+name, name)
	}
	in.argv = slices.Concat([]string{"/bin/sh", "-c", pack.String() + `exec "$@"`, "sh"}, in.argv)
	in.environ = append(in.environ, geminiKeeps+"RALPH_PACKED="+strings.Join(names, " "))
}
