package cmdline

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/text/phrase"
)

// WriteNew writes files, or none if one is in the way.
func WriteNew(c *cli.Context, wanted []hats.File) error {
	for _, file := range wanted {
		path, text := file.Name, file.Text
		if old, err := os.ReadFile(path); err == nil && string(old) != text {
			if !c.Bool("force") {
				return fmt.Errorf("%s exists already; --force replaces it", path)
			}
			if err := files.Replace(path+".bak", old, 0o644); err != nil {
				return err
			}
		}
	}
	for _, file := range wanted {
		if err := files.Replace(file.Name, []byte(file.Text), 0o644); err != nil {
			return err
		}
	}
	printWritten(c.App.Writer, wanted)
	return nil
}

// printWritten gives one line to all the files in a workflow's own folder.
func printWritten(w io.Writer, written []hats.File) {
	folder := func(f hats.File) string { return strings.TrimSuffix(f.Name, filepath.Ext(f.Name)) + "/" }
	inside := map[string]int{}
	for _, file := range written {
		if at := slices.IndexFunc(written, func(f hats.File) bool { return strings.HasPrefix(file.Name, folder(f)) }); at >= 0 {
			inside[folder(written[at])]++
		} else {
			fmt.Fprintln(w, "Wrote", file.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inside)) {
		fmt.Fprintln(w, "Wrote", phrase.Count(inside[name], "file"), "in", name)
	}
}
