package jobenv

import (
	"cmp"
	"os"
	"sync"
)

// tokenVars open a forge, for ralph or for the forges' own programs.
var tokenVars = []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITEA_TOKEN"}

var withheld sync.Map

// WithholdTokens takes the forges' tokens out of this process's environment, so
// that nothing which it starts inherits one: no agent, test, gate or git hook.
func WithholdTokens() { Withhold(tokenVars...) }

// Withhold does the same for any variables.
func Withhold(names ...string) {
	for _, name := range names {
		if value, set := os.LookupEnv(name); set {
			withheld.Store(name, value)
			os.Unsetenv(name)
		}
	}
}

// Token returns a variable that may have been withheld.
func Token(name string) string {
	kept, _ := withheld.Load(name)
	value, _ := kept.(string)
	return cmp.Or(os.Getenv(name), value)
}

// WithheldTokens returns them as entries of an environment. They are for the
// user's own hooks, and for another ralph, which withholds them in its turn.
func WithheldTokens() (entries []string) {
	for name, value := range withheld.Range {
		entries = append(entries, name.(string)+"="+value.(string))
	}
	return entries
}
