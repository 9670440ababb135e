package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func onTerminal() bool { return isTerminal(os.Stdin) && isTerminal(os.Stdout) }

func dumbTerminal() bool { return os.Getenv("TERM") == "" || os.Getenv("TERM") == "dumb" }

// wantsColor is for a terminal. NO_COLOR beats the flag.
func wantsColor(c *cli.Context) bool {
	return os.Getenv("NO_COLOR") == "" && c.String("color") != "never"
}

// agreed asks on a terminal. Anywhere else, nobody has agreed.
func agreed(question string) bool {
	if !onTerminal() {
		return false
	}
	fmt.Print(question + " [y/N] ")
	reply, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(reply)))
}
