package mutate

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/lists"
)

// NeedsTests reports whether there is any code that a test should enter.
func (c Code) NeedsTests() bool { return slices.ContainsFunc(c.units, (*unit).needsTest) }

// Unreached returns the changed code that run does not enter. While that runs
// the tests in dir, each function there reports when it is called.
func (c Code) Unreached(dir string, run func() error) (Code, error) {
	units := lists.Filter(c.units, (*unit).needsTest)
	marks, err := os.MkdirTemp("", "ralph-reach-")
	if err != nil {
		return Code{}, err
	}
	defer os.RemoveAll(marks)
	var probes []edit
	for i, u := range units {
		probes = append(probes, u.probe(filepath.Join(marks, strconv.Itoa(i)), i)...)
	}
	err = whileEdited(dir, probes, run)
	var unreached Code
	for i, u := range units {
		if !files.Exists(filepath.Join(marks, strconv.Itoa(i))) {
			unreached.units = append(unreached.units, u)
		}
	}
	return unreached, err
}

// Without returns the code that is not also in other.
func (c Code) Without(other Code) Code {
	return Code{lists.Filter(c.units, func(u *unit) bool { return !slices.Contains(other.units, u) })}
}

// Places names each function, with its file and line.
func (c Code) Places() (places []string) {
	for _, u := range c.units {
		places = append(places, u.String())
	}
	return places
}
