package cmdline

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"
)

// IsTerminal reports whether a file is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// OnTerminal reports whether both standard input and output are terminals.
func OnTerminal() bool { return IsTerminal(os.Stdin) && IsTerminal(os.Stdout) }

// DumbTerminal reports whether the terminal cannot move its cursor.
func DumbTerminal() bool { return os.Getenv("TERM") == "" || os.Getenv("TERM") == "dumb" }

// WantsColor is for a terminal. NO_COLOR beats the flag.
func WantsColor(c *cli.Context) bool {
	return os.Getenv("NO_COLOR") == "" && c.String("color") != "never"
}

// Agreed asks on a terminal. Anywhere else, nobody has agreed.
func Agreed(question string) bool {
	if !OnTerminal() {
		return false
	}
	fmt.Print(question + " [y/N] ")
	reply, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(reply)))
}
