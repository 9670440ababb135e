package cmdline

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/sys/files"
)

// WriteNew writes files, each a path and its text, or none if one is in the way.
func WriteNew(c *cli.Context, wanted [][2]string) error {
	for _, file := range wanted {
		path, text := file[0], file[1]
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
		if err := files.Replace(file[0], []byte(file[1]), 0o644); err != nil {
			return err
		}
		fmt.Fprintln(c.App.Writer, "Wrote", file[0])
	}
	return nil
}
