package console

import (
	"fmt"
	"slices"

	"github.com/ralph/ralph/internal/view/history"
)

// A JobChoice picks from the jobs that a run has when the command starts.
type JobChoice func([]*history.Job) ([]*history.Job, error)

// AllJobs picks every job.
func AllJobs(jobs []*history.Job) ([]*history.Job, error) { return jobs, nil }

// LastTurn picks the last turn that really ran, what came after it, and whatever is running.
func LastTurn(jobs []*history.Job) (chosen []*history.Job, _ error) {
	for _, j := range jobs {
		if j.Kind == history.Turn && !j.Ended.Equal(j.Began) {
			chosen = slices.DeleteFunc(chosen, func(earlier *history.Job) bool { return earlier.Outcome != history.Working })
		}
		chosen = append(chosen, j)
	}
	return chosen, nil
}

// OneJob picks a job by its number.
func OneJob(id int) JobChoice {
	return func(jobs []*history.Job) ([]*history.Job, error) {
		at := slices.IndexFunc(jobs, func(j *history.Job) bool { return j.ID == id })
		if at < 0 {
			return nil, fmt.Errorf("the run has no job %d; `ralph loops history` lists them", id)
		}
		return jobs[at : at+1], nil
	}
}

// OfIteration picks the jobs of one iteration, or those from it on.
func OfIteration(iteration int, andLater bool) JobChoice {
	return func(jobs []*history.Job) (chosen []*history.Job, _ error) {
		last := 0
		for _, j := range jobs {
			last = max(last, j.Iteration)
			if j.Iteration == iteration || andLater && j.Iteration > iteration {
				chosen = append(chosen, j)
			}
		}
		if len(chosen) == 0 {
			return nil, fmt.Errorf("the run has no iteration %d; its last is %d", iteration, last)
		}
		return chosen, nil
	}
}
