// Package build tells how this program was built.
package build

import (
	"cmp"
	"runtime/debug"
)

// Version returns the release that the linker has named, or else what `go install` knew.
func Version(release string) string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return cmp.Or(release, "0.1.0-dev")
}
