package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/smalljob"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/workflows"
)

func goldenPrompts(workflow, hat string) string {
	return filepath.Join("testdata", "prompts", workflow, hat+".txt")
}

// enough ends a run early, where the rest of it would show nothing new.
var enough = map[string][]string{
	"code-assist":     {"--max-iterations", "4"},
	"greenfield-lean": {"--max-iterations", "3"},
	"spec-loop":       {"--param", "to_task=1"},
}

// Read what UPDATE=1 changes as the model would: it is all that the hat is told.
func TestStockPrompts(t *testing.T) {
	t.Parallel()
	results := t.TempDir()
	for _, name := range workflows.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := smalljob.Run{Workflow: name, Flags: enough[name], Mishaps: true, Path: scenario.AgentlessPath(t), Results: results}
			told := promptsOf(t, run)
			if name == "tasks" {
				run.Flags = []string{"--param", "quick=true", "--max-iterations", "1"}
				maps.Copy(told, promptsOf(t, run))
			}
			for _, hat := range slices.Sorted(maps.Keys(told)) {
				compareGolden(t, goldenPrompts(name, hat), transcript(told[hat]))
			}
			for _, file := range testkit.Must(filepath.Glob(goldenPrompts(name, "*"))) {
				if told[strings.TrimSuffix(filepath.Base(file), ".txt")] == nil {
					t.Errorf("no turn wrote %s, so it will go stale: delete it", file)
				}
			}
		})
	}
}

func compareGolden(t *testing.T, file, got string) {
	if os.Getenv("UPDATE") != "" {
		testkit.Write(t, file, got, 0o644)
	}
	if diff := cmp.Diff(testkit.Read(t, file), got); diff != "" {
		t.Errorf("%s differs; UPDATE=1 rewrites it (-want +got):\n%s", file, diff)
	}
}

// promptsOf returns each hat's prompts.
func promptsOf(t *testing.T, run smalljob.Run) map[string][]string {
	run.Home = testkit.Must(filepath.EvalSymlinks(t.TempDir()))
	turns, err := run.Play()
	testkit.Check(t, err)
	told := map[string][]string{}
	for _, turn := range turns {
		told[turn.Hat] = append(told[turn.Hat], steady(strings.ReplaceAll(turn.Prompt, run.Home, "$HOME")))
	}
	return told
}

// varying holds what differs from run to run, and what stands for it.
var varying = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`\w+-\d{8}-\d{6}`), "RUN"},
	{regexp.MustCompile(`\b[0-9a-f]{40}\b`), "HASH"},
	{regexp.MustCompile(`\b\d+\.\d+s\b`), "0.0s"},
}

func steady(prompt string) string {
	for _, v := range varying {
		prompt = v.pattern.ReplaceAllString(prompt, v.with)
	}
	return prompt
}

// transcript gives the first prompt whole, and each later one from the line at which it differs from the last.
func transcript(prompts []string) string {
	text := prompts[0]
	for i, prompt := range prompts[1:] {
		same := strings.LastIndexByte(prompt[:smalljob.SameStart(prompts[i], prompt)], '\n') + 1
		text += fmt.Sprintf("\n======== Prompt %d, from where it differs ========\n%s", i+2, prompt[same:])
	}
	return text
}

// A stand-in, or a part that is used twice, is covered by the hat whose instructions it shares.
func TestEachStockAgentHasGoldenPrompts(t *testing.T) {
	if os.Getenv("UPDATE") != "" {
		t.Skip("the files are being written")
	}
	shown, lacking := map[string]bool{}, map[string]string{}
	for _, name := range workflows.Names() {
		file := hats.File{Role: hats.RoleHats, Name: name + ".yml", Text: testkit.Must(workflows.Read(name))}
		w := testkit.Must(hats.Load(hats.Sources{Files: []hats.File{file}}, hats.Options{Backends: hats.BuiltinBackends()}))
		for _, h := range w.Hats {
			if h.Agent == nil {
				continue
			}
			if _, err := os.Stat(goldenPrompts(name, h.ID)); err == nil {
				shown[h.Agent.Instructions.Source] = true
			} else {
				lacking[goldenPrompts(name, h.ID)] = h.Agent.Instructions.Source
			}
		}
	}
	for file, instructions := range lacking {
		if !shown[instructions] {
			t.Errorf("there is no %s: give the hat a turn in internal/dev/smalljob/job.txt, then run with UPDATE=1", file)
		}
	}
}
