// Command bench measures a ralph binary beside its floor, and prints each
// figure next to its target. docs/performance.md gives the method.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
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
	{"long", longRun},
}

// A figure holds if its value is at most its target.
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
	only := flag.String("run", "", "take only the trials that match `regexp`: turns, git, flood, emit, prompt, long")
	rounds := flag.Int("rounds", 5, "how often to time each side")
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	var figures []figure
	for _, t := range trials {
		if !chosen.MatchString(t.name) {
			continue
		}
		log.Println("measuring", t.name)
		found, err := t.measure(*ralph, max(1, *rounds))
		if err != nil {
			log.Fatalf("%s: %v", t.name, err)
		}
		figures = append(figures, found...)
	}
	fmt.Printf("\n%s/%s, %d cores, medians of %d rounds\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *rounds)
	printTable(os.Stdout, figures)
}

func (t trial) measure(ralph string, rounds int) ([]figure, error) {
	l, err := newLab(ralph, rounds)
	if err != nil {
		return nil, err
	}
	defer l.close()
	return t.run(l)
}

func printTable(out io.Writer, figures []figure) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Work\tralph\tFloor\tResult\tTarget\t")
	for _, f := range figures {
		verdict := "holds"
		if f.value > f.target {
			verdict = "MISSED"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t"+f.format+"\t"+f.format+"\t%s\n", f.work, f.ours, f.floor, f.value, f.target, verdict)
	}
	table.Flush()
}
