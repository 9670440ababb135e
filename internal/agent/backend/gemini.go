package backend

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// geminiKeeps begins the names that gemini always passes on to its shell.
const geminiKeeps = "GEMINI_CLI_"

// turnVariables are ralph's own even when it inherited them, from an outer run.
var turnVariables = []string{
	"RALPH_BIN", "RALPH_WORKSPACE_ROOT", "RALPH_HAT", "RALPH_HAT_TURN", "RALPH_ITERATION",
	"RALPH_ITEM", "RALPH_EVENTS_FILE", "RALPH_CONTRACT", "RALPH_JOB_ROOT", "RALPH_LINEAGE",
}

// keepGeminiVariables gets ralph's variables to gemini's shell in GitHub
// Actions, where gemini withholds nearly the whole environment. Its setting for
// exceptions can only come from the user's files or root's. So they travel
// under the prefix that it keeps, and a stand-in for bash, first on PATH, gives
// them their names back. Everything else stays withheld.
func keepGeminiVariables(in *invocation, r Request) error {
	if in.environ.get("GITHUB_SHA") == "" && in.environ.get("SURFACE") != "Github" {
		return nil
	}
	dir, err := in.scratchDir(r)
	if err != nil {
		return err
	}
	var pack, unpack strings.Builder
	for _, name := range setByRalph(in.environ) {
		const rename = `[ -z "${%[1]s+set}" ] || export %[2]s="$%[1]s"` + "\n"
		fmt.Fprintf(&pack, rename, name, geminiKeeps+name)
		fmt.Fprintf(&unpack, rename, geminiKeeps+name, name)
	}
	// Packing is left to a shell, since package proc adds its variable last.
	in.argv = slices.Concat([]string{"/bin/sh", "-c", pack.String() + `exec "$@"`, "sh"}, in.argv)
	in.environ = append(in.environ, geminiKeeps+"RALPH_PATH="+in.environ.get("PATH"), "PATH="+dir+":"+in.environ.get("PATH"))
	bash := "#!/bin/sh\n" + unpack.String() + `PATH=$` + geminiKeeps + "RALPH_PATH\n" + `exec bash "$@"` + "\n"
	return os.WriteFile(filepath.Join(dir, "bash"), []byte(bash), 0o700)
}

// setByRalph leaves out a user's own RALPH_ variables, which may be secrets.
func setByRalph(env environ) []string {
	names := slices.Clone(turnVariables)
	for _, entry := range env {
		name, _, _ := strings.Cut(entry, "=")
		_, inherited := os.LookupEnv(name)
		identifier := strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
		if strings.HasPrefix(name, "RALPH_") && identifier && !inherited && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
