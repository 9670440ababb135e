package skills

import (
	"encoding/json"
	"os"

	"github.com/ralph/ralph/hats"
)

const frozenVar = "RALPH_SKILLS"

// Frozen is where a run finds its skills. Its jobs get it in a variable, since
// the files on disk do not say which of them, or which flags, the run began with.
type Frozen struct {
	Root     string
	Settings hats.Skills
}

// Variable returns f as NAME=value.
func (f Frozen) Variable() string {
	raw, _ := json.Marshal(f) // it holds only text and booleans
	return frozenVar + "=" + string(raw)
}

// FrozenFromEnv returns the settings of the run that started this process, if one did.
func FrozenFromEnv() (f Frozen, found bool) {
	err := json.Unmarshal([]byte(os.Getenv(frozenVar)), &f)
	return f, err == nil
}
