// Command ralph drives coding-agent CLIs, turn after turn, until a spec is proved done.
package main

import (
	"os"

	"github.com/ralph/ralph/internal/sys/build"
	"github.com/ralph/ralph/internal/ui/command"
	_ "github.com/ralph/ralph/internal/ui/command/early/typed" // may serve `ralph emit` before main
)

// release is set by the linker in a release build.
var release string

func main() { os.Exit(command.Main(build.Version(release), os.Args)) }
