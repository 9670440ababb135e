package cmdline

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

// CheckOperandCount holds a command to its ArgsUsage, where [X] is optional.
func CheckOperandCount(c *cli.Context) error {
	usage := c.Command.ArgsUsage
	most := len(strings.Fields(usage))
	switch {
	case c.Command.Command(c.Args().First()) != nil: // help
	case c.NArg() < most-strings.Count(usage, "["):
		return fmt.Errorf("an argument is missing: the usage is %s %s", c.Command.HelpName, usage)
	case c.NArg() > most:
		return fmt.Errorf("unexpected argument %q: the usage is %s; put text with spaces in quotes",
			c.Args().Get(most), strings.TrimSpace(c.Command.HelpName+" "+usage))
	}
	return nil
}

// OperandsError says which operands the command takes.
func OperandsError(c *cli.Context) error {
	return fmt.Errorf("%s takes %s", c.Command.HelpName, c.Command.ArgsUsage)
}

// NoArguments keeps `ralph stop ID` from acting on another run than was meant.
func NoArguments(c *cli.Context) error {
	if c.Args().Present() {
		return fmt.Errorf("unexpected argument %q: name a run with --loop-id", c.Args().First())
	}
	return nil
}

// HeedRunOperand is for the commands that were released taking any operand, and
// ignoring it. One that names a run stands for --loop-id.
func HeedRunOperand(c *cli.Context) {
	name := c.Args().First()
	if name == "" {
		return
	}
	if _, err := Caller(c).Find(name); err != nil || c.IsSet("loop-id") || c.Set("loop-id", name) != nil {
		Notify(fmt.Sprintf("the argument %q is ignored; name a run with --loop-id", name))
	}
}

// ParseIteration reads an iteration's number, written as 3 or #3.
func ParseIteration(word string) (int, error) {
	n, err := strconv.Atoi(strings.TrimPrefix(word, "#"))
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not the number of an iteration; `ralph loops history` lists them", word)
	}
	return n, nil
}
