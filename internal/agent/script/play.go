package script

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrTurnFailed says that the turn was played, and that its output reports a failure.
var ErrTurnFailed = errors.New("the scripted turn failed")

// CueFromEnv reads the variables that ralph gives every agent.
func CueFromEnv(prompt string) Cue {
	iteration, _ := strconv.Atoi(os.Getenv("RALPH_ITERATION"))
	turn, _ := strconv.Atoi(os.Getenv("RALPH_HAT_TURN"))
	return Cue{Hat: os.Getenv("RALPH_HAT"), Item: os.Getenv("RALPH_ITEM"), Iteration: iteration, Turn: turn, Prompt: prompt}
}

// Play takes one turn in the current folder, and prints it as claude would.
func (s *Script) Play(cue Cue, out io.Writer) error {
	steps, err := s.find(cue)
	if err != nil {
		return err
	}
	p := &player{cue: cue, transcript: transcript{out: out}}
	for _, step := range steps {
		if err := step(p); err != nil {
			p.failure(err, p.cost)
			return ErrTurnFailed
		}
	}
	p.success(p.said, p.cost)
	return nil
}

type player struct {
	transcript
	cue  Cue
	said string
	cost float64
}

func (p *player) say(text string) error {
	p.said = p.fill(text)
	p.text(p.said)
	return nil
}

func (p *player) write(path, content string) error {
	return p.tool("write", "file_path", path, func() (string, error) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		return "", os.WriteFile(path, []byte(content), 0o644)
	})
}

// run leaves variables to the shell, so that no item's key becomes shell text.
func (p *player) run(command string) error {
	return p.execute(command, exec.Command("sh", "-c", command))
}

// try is run, for a command that may fail. Its result is in the transcript.
func (p *player) try(command string) error {
	_ = p.run(command)
	return nil
}

func (p *player) emit(args ...string) error {
	args = append([]string{"emit"}, args...)
	shown := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--" })
	return p.execute("ralph "+strings.Join(shown, " "), exec.Command(cmp.Or(os.Getenv("RALPH_BIN"), "ralph"), args...))
}

func (p *player) execute(shown string, command *exec.Cmd) error {
	command.WaitDelay = time.Second // for a child left in the background
	return p.tool("shell", "command", shown, func() (string, error) {
		output, err := command.CombinedOutput()
		if errors.Is(err, exec.ErrWaitDelay) {
			err = nil
		}
		return string(output), err
	})
}

func (p *player) tool(name, key, argument string, do func() (string, error)) error {
	id := p.call(name, key, argument)
	output, err := do()
	p.answer(id, output, err != nil)
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", argument, err, output[max(0, len(output)-1000):])
	}
	return nil
}

// fill replaces the variables that tell one turn from another.
func (p *player) fill(text string) string {
	return p.filler(func(value string) string { return value }).Replace(text)
}

func (p *player) filler(escape func(string) string) *strings.Replacer {
	var replacements []string
	for _, variable := range [][2]string{
		{"RALPH_HAT_TURN", strconv.Itoa(p.cue.Turn)}, // before its prefix
		{"RALPH_HAT", p.cue.Hat},
		{"RALPH_ITEM", p.cue.Item},
		{"RALPH_ITERATION", strconv.Itoa(p.cue.Iteration)},
	} {
		name, value := variable[0], escape(variable[1])
		replacements = append(replacements, "$"+name, value, "${"+name+"}", value)
	}
	return strings.NewReplacer(replacements...)
}
