package git

import (
	"errors"
	"fmt"
	"testing"
)

func TestSharedFilesMergeLineByLine(t *testing.T) {
	for name, c := range map[string]struct{ base, first, second, want string }{
		"neighbours":      {`a\nb\nc\n`, `A\nb\nc\n`, `a\nB\nc\n`, "A\nB\nc\n"},
		"the other way":   {`a\r\nb`, `a\r\nB`, `A\r\nb`, "A\r\nB"},
		"added together":  {`a\nz\n`, `a\n2\nz\n`, `a\n1\n1\nz\n`, "a\n2\n1\n1\nz\n"},
		"added by edit":   {`a\nb\n`, `a\nB\n`, `a\n1\nb\n`, "a\n1\nB\n"},
		"the same edit":   {`a\nb\nc\nd\ne\n`, `A\nb\nc\nD\ne\n`, `A\nb\nc\nd\nE\n`, "A\nb\nc\nD\nE\n"},
		"made by both":    {``, `2\n`, `1\n`, "2\n1\n"},
		"no last newline": {``, `2`, `1`, "2\n1"},
		"one line twice":  {`a\nb\n`, `a\n1\n`, `a\n2\n`, "conflict [list]"},
		"within an edit":  {`a\nb\n`, `A\nB\n`, `a\n1\nb\n`, "conflict [list]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, layouts["plain"])
			write := func(text string) string { return "printf '" + text + "' >list; commit list" }
			if c.base != "" {
				sh(t, r.Top, write(c.base))
			}
			first, second := item(t, r, "a", write(c.first)), item(t, r, "b", write(c.second))
			must(r.Merge(first.Top, nil, "list"))(t)
			_, err := r.Merge(second.Top, nil, "other")
			equal(t, failure[*ConflictError](t, err).Paths, []string{"list"})

			var got string
			_, err = r.Merge(second.Top, func(scratch *Repo, _ []string) error {
				got = sh(t, scratch.Workspace(), `git diff --quiet HEAD; cat list; echo .`)
				return nil
			}, "list")
			if conflict, ok := errors.AsType[*ConflictError](err); ok {
				got, err = fmt.Sprint("conflict ", conflict.Paths, "."), nil
			}
			check(t, err)
			equal(t, got, c.want+".")
		})
	}
}
