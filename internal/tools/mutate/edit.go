package mutate

import (
	"errors"
	"os"
	"slices"
)

// An edit replaces a range of bytes in a unit's file.
type edit struct {
	*unit
	from, to int
	with     string
}

func (u *unit) insert(at int, text string) edit { return edit{u, at, at, text} }

func (u *unit) replace(first, last int, with string) edit {
	return edit{u, u.Code[first].At, u.Code[last].End(), with}
}

// whileEdited makes the edits in dir for as long as do runs.
func whileEdited(dir string, edits []edit, do func() error) (err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	originals, edited := map[string]string{}, map[string]string{}
	for _, e := range edits {
		originals[e.file], edited[e.file] = e.Text, e.Text
	}
	for _, e := range slices.SortedStableFunc(slices.Values(edits), func(a, b edit) int { return b.from - a.from }) {
		edited[e.file] = edited[e.file][:e.from] + e.with + edited[e.file][e.to:]
	}
	if err = write(root, edited); err == nil {
		err = do()
	}
	return errors.Join(err, write(root, originals))
}

func write(root *os.Root, files map[string]string) (err error) {
	for name, text := range files {
		err = errors.Join(err, root.WriteFile(name, []byte(text), 0o644))
	}
	return err
}
