package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/internal/dev/smalljob"
	"github.com/ralph/ralph/workflows"
)

// stockWorkflows takes each through the small job, with an agent that makes no mistake.
func stockWorkflows(l *lab) (figures []figure, err error) {
	for _, name := range workflows.Names() {
		run := smalljob.Run{
			Workflow: name, Home: filepath.Join(l.work, name), Results: l.work,
			Path: filepath.Dir(l.ralph) + string(os.PathListSeparator) + os.Getenv("PATH"),
		}
		turns, err := run.Play()
		if err != nil {
			return nil, err
		}
		figures = append(figures, promptFigure(name, turns))
	}
	return figures, nil
}

// promptFigure gives the share of a hat's later prompts that begins as its last one did, which a provider can cache.
func promptFigure(workflow string, turns []smalljob.Turn) figure {
	var all, later, same int
	last := map[string]string{}
	for _, turn := range turns {
		all += len(turn.Prompt)
		if before, again := last[turn.Hat]; again {
			later += len(turn.Prompt)
			same += smalljob.SameStart(before, turn.Prompt)
		}
		last[turn.Hat] = turn.Prompt
	}
	f := figure{work: workflow + " on the small job", ours: fmt.Sprintf("%d turns, %d B", len(turns), all)}
	if later > 0 {
		f.value, f.format = 100*float64(same)/float64(later), "%.0f%% the same"
	}
	return f
}
