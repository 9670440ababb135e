package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// planAgent does a task by making the file that its Verify looks for, and approves all else.
const planAgent = `case $RALPH_HAT in
executor|implementer) touch "made-$RALPH_ITEM"
  ralph emit task.built --json '{"summary": "built"}' || ralph emit story.built --json '{"summary": "built"}';;
critic) ralph emit review.given --json '{"verdict": "APPROVED", "summary": "fine"}';;
reviewer) ralph emit review.given --json '{"status": "passed", "summary": "fine", "issues": []}';;
deslop) ralph emit tidy.made;;
cleaner) ralph emit cleanup.made;;
syncer) ralph emit spec.synced --json '{}';;
esac >/dev/null 2>&1`

// A planRun is a stock workflow and the kind of plan that it is made for.
type planRun struct {
	workflow     string
	argv         []string
	turnsForTask int
	// files returns a plan of n tasks, whose first half is done.
	files func(n int) map[string]string
}

// largePlans compares what a task costs in a plan of 2,000 with what it costs in one of 200.
func largePlans(l *lab) (figures []figure, _ error) {
	const large, small = 2000, 200
	for _, r := range []planRun{
		{"tasks", []string{"-P", "specs/a/tasks.md"}, 1, checkboxPlan},
		{"prd", []string{"-P", "prd.json"}, 3, storyPlan},
		{"spec-loop", []string{"--param", "spec=specs/a"}, 4, folderPlan},
	} {
		sides := []side{r.taskCost(l, large, 0), r.taskCost(l, small, 0)}
		// Snapshots and proofs pay for every file, be it a task's or not.
		if more := len(r.files(large)) - len(r.files(small)); more > 0 {
			sides = append(sides, r.taskCost(l, small, more))
		}
		got, err := interleave(l.rounds, sides...)
		if err != nil {
			return nil, err
		}
		figures = append(figures, ratio("processor time of a task of 2,000, in "+r.workflow, got[0].wall, got[1].wall, 1.3))
		if len(got) > 2 {
			figures = append(figures, ratio("the same, against 200 among as many files", got[0].wall, got[2].wall, 1.3))
		}
	}
	return figures, nil
}

// taskCost samples the processor time of a task from two short runs. What they
// have in common is the start, of which each task bears its share.
func (r planRun) taskCost(l *lab, size, otherFiles int) side {
	const few, more = 1, 9
	return func() (sample, error) {
		short, err1 := r.processorTime(l, size, otherFiles, few)
		long, err2 := r.processorTime(l, size, otherFiles, more)
		each := (long - short) / (more - few)
		return sample{wall: each + (short-few*each)/time.Duration(size/2)}, errors.Join(err1, err2)
	}
}

// processorTime is that of a new run and all its children, up to the end of some tasks.
func (r planRun) processorTime(parent *lab, size, otherFiles, tasks int) (time.Duration, error) {
	root, err := os.MkdirTemp(filepath.Dir(parent.work), "plan")
	if err != nil {
		return 0, err
	}
	l, err := newLab(root, parent.ralph, 1)
	if err != nil {
		return 0, err
	}
	for name, text := range r.files(size) {
		err = errors.Join(err, l.write(name, text))
	}
	if err := errors.Join(err, l.agent(planAgent), l.repository(10+otherFiles)); err != nil {
		return 0, err
	}
	run := l.command(append([]string{l.ralph, "run", "-q", "-H", "builtin:" + r.workflow, "--max-iterations", strconv.Itoa(tasks * r.turnsForTask)}, r.argv...)...)
	out, err := run.CombinedOutput()
	if made, _ := filepath.Glob(filepath.Join(l.work, "made-*")); run.ProcessState.ExitCode() != atLimit || len(made) != tasks {
		return 0, errors.Join(fmt.Errorf("%s did %d tasks of %d: %s", r.workflow, len(made), tasks, out), err)
	}
	return run.ProcessState.UserTime() + run.ProcessState.SystemTime(), nil
}

// eachTask fills in a form for each task: its number, then the one word or the other.
func eachTask(n int, form, done, open string) (texts []string) {
	for i := 1; i <= n; i++ {
		word := open
		if i <= n/2 {
			word = done
		}
		texts = append(texts, fmt.Sprintf(form, i, word))
	}
	return texts
}

func checkboxPlan(n int) map[string]string {
	const form = "- [%[2]s] T%[1]d Make file number %[1]d\n  - **Files**: `made-T%[1]d`\n  - **Done when**: it is there\n" +
		"  - **Verify**: `test -f made-T%[1]d`\n  - **Commit**: `feat: make file %[1]d`\n"
	return map[string]string{"specs/a/tasks.md": "# Files\n\n" + strings.Join(eachTask(n, form, "x", " "), "")}
}

func storyPlan(n int) map[string]string {
	const form = `{"id": "S%[1]d", "title": "Make file number %[1]d", "acceptance": ["It is there"], "verify": "test -f made-S%[1]d", "passes": %[2]s}`
	return map[string]string{"prd.json": `{"title": "Files", "stories": [` + strings.Join(eachTask(n, form, "true", "false"), ",\n") + "]}\n"}
}

func folderPlan(n int) map[string]string {
	const form = "---\nid: TASK-%[1]d\ntitle: Make file number %[1]d\nstatus: %[2]s\ndependencies: []\n---\n" +
		"Verify: `test -f made-TASK-%[1]d`\n\n## Acceptance Criteria\n- [ ] It is there\n"
	files := map[string]string{}
	for i, text := range eachTask(n, form, "completed", "pending") {
		files[fmt.Sprintf("specs/a/tasks/TASK-%d.md", i+1)] = text
	}
	return files
}
