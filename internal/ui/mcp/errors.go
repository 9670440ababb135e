package mcp

import (
	"errors"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/plain"
	"github.com/ralph/ralph/internal/ui/console"
)

// explain gives the command line's words, and then how a tool spells their cure.
func (t tool) explain(err error) string {
	text := plain.Clip(plain.Text(console.WithQuestion(err).Error()), pageSize)
	_, notLive := errors.AsType[*ops.NotLiveError](err)
	switch {
	case errors.Is(err, ops.ErrAnswered):
		return text + "\nrun_status lists the open questions, each with its ticket."
	case errors.Is(err, workspace.ErrNoRun):
		return text + "\nrun_start starts a run, and queue_list has the ids of the queue's."
	case notLive:
		return text + "\nrun_status says so too, and run_continue takes it further."
	}
	return text + t.respell(text)
}

// describedFlag finds those that an argument stands for, as its description gives them.
var describedFlag = lazy.Compile(`(?:\(|, )(-[-\w]+)`)

// respell names the argument for each flag in a text.
func (t tool) respell(text string) (lines string) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n`,;:.", r) })
	for _, name := range t.input.PropertyOrder {
		for _, found := range describedFlag().FindAllStringSubmatch(t.input.Properties[name].Description, -1) {
			if slices.Contains(words, found[1]) {
				lines += "\nHere " + found[1] + " is the argument " + name + "."
			}
		}
	}
	return lines
}
