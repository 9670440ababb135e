package hats

import "time"

// Proof is the `proof` section: how `ralph prove` judges a change.
type Proof struct {
	// Command is shell text that runs the tests, or "" for the detected one.
	// TaskCommand, if set, is used in its place inside a scope.
	Command, TaskCommand string
	// Runner names the tool behind the command, and JUnit is a glob of its reports.
	Runner, JUnit string
	// Timeout bounds each run of the tests.
	Timeout time.Duration
	// Mutants is the most wrong versions of the new code to try, and
	// MutantTime how long they may take together.
	Mutants    int
	MutantTime time.Duration
	// TestChanges is "review" or "ask": who approves a declared change.
	TestChanges string
}

func readProof(n *node) Proof {
	return Proof{
		Command:     n.Get("command").Str(),
		TaskCommand: n.Get("task_command").Str(),
		Runner:      n.Get("runner").Str(),
		JUnit:       n.Get("junit").Str(),
		Timeout:     n.Get("timeout").Duration(),
		Mutants:     n.Get("mutants").Int(),
		MutantTime:  n.Get("mutant_seconds").Duration(),
		TestChanges: n.Get("test_changes").Str(),
	}
}
