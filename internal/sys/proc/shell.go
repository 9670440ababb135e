package proc

import (
	"os/exec"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// Shell returns the arguments that run a line of shell.
func Shell(command string) []string { return []string{"/bin/sh", "-c", command} }

// Bash is Shell for a plan's command, since most of those were written for bash.
func Bash(command string) []string {
	if bash, err := exec.LookPath("bash"); err == nil {
		return []string{bash, "-c", command}
	}
	return Shell(command)
}

// NotStarted reports a shell's status for a program that is missing, or cannot be run.
func NotStarted(status int) bool {
	const notExecutable, notFound = 126, 127
	return status == notExecutable || status == notFound
}

// Quote makes one word of shell of any text.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

var plainWord = lazy.Compile(`^[\pL\pN_./-]+$`)

// Word quotes only what needs it, for a command that people read.
func Word(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return Quote(word)
}
