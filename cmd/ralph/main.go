// Command ralph drives coding-agent CLIs, turn after turn, until a spec is proved done.
package main

import (
	"cmp"
	"os"
	"runtime/debug"

	"github.com/ralph/ralph/internal/ui/command"
)

// release is set by the linker in a release build.
var release string

func main() { os.Exit(command.Main(version(), os.Args)) }

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return cmp.Or(release, "0.1.0-dev")
}
