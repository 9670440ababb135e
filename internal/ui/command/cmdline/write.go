package cmdline

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/sys/files"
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
		fmt.Fprintln(c.App.Writer, "Wrote", file.Name)
	}
	return nil
}
