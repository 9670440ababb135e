// Command bench measures a ralph binary beside its floor, and prints each
// figure next to its target. docs/performance.md gives the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"text/tabwriter"
)

// A trial is one kind of work, and yields the figures measured on it.
type trial struct {
	name string
	run  func(*lab) ([]figure, error)
}

var trials = []trial{
	{"turns", turnsOutsideGit},
	{"git", turnsWithSnapshots},
	{"flood", flood},
	{"emit", emit},
	{"prompt", ownWords},
	{"stock", stockWorkflows},
	{"long", longRun},
	{"items", isolatedItems},
	{"copy", workingCopy},
	{"preflight", preflight},
	{"proof", proofs},
	{"plan", largePlans},
	{"queue", queueOfTwelve},
	{"queue-list", longQueue},
	{"workers", fourWorkers},
	{"worker-job", jobOnAWorker},
	{"web", webPages},
}

// A figure holds if its value is at most its target. Some have no target, and some no value.
type figure struct {
	work          string
	ours, floor   string
	value, target float64
	// format prints the value and the target.
	format string
}

func main() {
	log.SetFlags(0)
	ralph := flag.String("ralph", "bin/ralph", "the `program` to measure")
	only := flag.String("run", "", "take only the trials that match `regexp`: turns, git, flood, emit, prompt, stock, long, items, copy, preflight, proof, plan, queue, queue-list, workers, worker-job, web")
	rival := flag.String("against", "", "another build of ralph, whose `path` takes the place of the floor in turns, git, flood and emit")
	rounds := flag.Int("rounds", 5, "how often to time each side")
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	figures, err := measure(chosen, *ralph, *rival, max(1, *rounds))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("\n%s/%s, %d cores, medians of %d rounds\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *rounds)
	printTable(os.Stdout, figures)
}

// measure clears up only at the end: some file systems are slow to make files
// for minutes after many were deleted.
func measure(chosen *regexp.Regexp, ralph, rival string, rounds int) (figures []figure, err error) {
	if rival != "" {
		if rival, err = filepath.Abs(rival); err != nil {
			return nil, err
		}
	}
	scratch, err := os.MkdirTemp("", "ralph-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	for _, t := range trials {
		if !chosen.MatchString(t.name) {
			continue
		}
		log.Println("measuring", t.name)
		l, err := newLab(filepath.Join(scratch, t.name), ralph, rounds)
		if err != nil {
			return nil, err
		}
		l.rival = rival
		found, err := t.run(l)
		if errors.Is(err, exec.ErrNotFound) {
			log.Println("left out:", err)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		figures = append(figures, found...)
	}
	return figures, nil
}

func printTable(out io.Writer, figures []figure) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Work\tralph\tFloor\tResult\tTarget\t")
	for _, f := range figures {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", f.work, f.ours, f.floor, f.result())
	}
	table.Flush()
}

// result fills the last three columns.
func (f figure) result() string {
	switch {
	case f.format == "":
		return "\t\t"
	case f.target == 0:
		return fmt.Sprintf(f.format+"\t\t", f.value)
	case f.value > f.target:
		return fmt.Sprintf(f.format+"\t"+f.format+"\tMISSED", f.value, f.target)
	}
	return fmt.Sprintf(f.format+"\t"+f.format+"\tholds", f.value, f.target)
}
