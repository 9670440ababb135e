package cmdline

import (
	"errors"
	"fmt"
)

// ExitStatus ends the program with a status, when all has been said already.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Complain is the one place where an error becomes a message and a status.
func Complain(err error) int {
	if status, ok := errors.AsType[ExitStatus](err); ok {
		return int(status)
	}
	Notify(err.Error())
	return 1
}
