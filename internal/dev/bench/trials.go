package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// atLimit is the status of a run that took every turn it was allowed.
const atLimit = 2

// turns is a new run of n turns.
func (l *lab) turns(n int) side {
	return func() (sample, error) { return l.timed(atLimit, append([]string{l.ralph}, runOf(n)...)...) }
}

func runOf(turns int) []string {
	return []string{"run", "-P", "PROMPT.md", "--max-iterations", strconv.Itoa(turns)}
}

// againstRival gives both builds the same words. Ours must be no slower.
func (l *lab) againstRival(work string, rounds, status int, args ...string) ([]figure, error) {
	build := func(program string) side {
		return func() (sample, error) { return l.timed(status, append([]string{program}, args...)...) }
	}
	got, err := interleave(rounds, build(l.ralph), build(l.rival))
	if err != nil {
		return nil, err
	}
	return []figure{
		ratio(work, got[0].wall, got[1].wall, 1),
		ratio("  processor time", got[0].processor, got[1].processor, 0),
		memoryRatio(got[0], got[1], 0),
	}, nil
}

// floor is a shell loop that pipes the prompt to the agent n times. The rest ends that line of shell.
func (l *lab) floor(n int, rest string) side {
	loop := fmt.Sprintf("for ((i = 0; i < %d; i++)); do cat PROMPT.md | claude %s; done", n, rest)
	return func() (sample, error) { return l.timed(0, "bash", "-ec", loop) }
}

func turnsOutsideGit(l *lab) ([]figure, error) {
	const work = "1,000 turns outside git"
	if l.rival != "" {
		return l.againstRival(work, l.rounds, atLimit, runOf(1000)...)
	}
	got, err := interleave(l.rounds, l.turns(1000), l.floor(1000, ""))
	if err != nil {
		return nil, err
	}
	return []figure{ratio(work, got[0].wall, got[1].wall, 1.5)}, nil
}

// turnsWithSnapshots has the agent edit a file, so that every turn makes a new snapshot.
func turnsWithSnapshots(l *lab) ([]figure, error) {
	if err := errors.Join(l.repository(10_000), l.agent("echo edit >>0/0.txt")); err != nil {
		return nil, err
	}
	const work = "100 turns in 10,000 files, with snapshots"
	if l.rival != "" {
		return l.againstRival(work, l.rounds, atLimit, runOf(100)...)
	}
	got, err := interleave(l.rounds, l.turns(100), l.floor(100, "; git status --porcelain"))
	if err != nil {
		return nil, err
	}
	return []figure{ratio(work, got[0].wall, got[1].wall, 1.5)}, nil
}

func (l *lab) repository(files int) error {
	const inFolder = 100
	for i := range files {
		if err := l.write(fmt.Sprintf("%d/%d.txt", i/inFolder, i), fmt.Sprintln("file", i)); err != nil {
			return err
		}
	}
	// Git rereads any file as young as its index, which would slow the floor.
	_, err := l.timed(0, "sh", "-ec", `sleep 1; git init -q
		git config user.name Bench; git config user.email bench@example.com; git config gc.auto 0
		git add -A; git commit -qm First; git tag first; sync`)
	return err
}

func flood(l *lab) ([]figure, error) {
	line := `{"type":"assistant","message":{"content":[{"type":"text","text":"` + strings.Repeat("word ", 400) + `"}]}}`
	_, err := l.timed(0, "sh", "-c", `yes "$0" | head -n 100000 >../flood; sync`, line)
	if err := errors.Join(err, l.agent("cat ../flood")); err != nil {
		return nil, err
	}
	const work = "200 MB of text in 2 KB lines"
	if l.rival != "" {
		return l.againstRival(work, l.rounds, atLimit, runOf(1)...)
	}
	got, err := interleave(l.rounds, l.turns(1), l.floor(1, "| cat"))
	if err != nil {
		return nil, err
	}
	return []figure{
		ratio(work, got[0].wall, got[1].wall, 6),
		{work: "  memory", value: got[0].mib, target: 50, format: "%.0f MiB"},
	}, nil
}

// emit is timed in the environment of a real turn.
func emit(l *lab) ([]figure, error) {
	if err := l.agent(`env | grep ^RALPH_ >../variables`); err != nil {
		return nil, err
	}
	if _, err := l.turns(1)(); err != nil {
		return nil, err
	}
	variables, err := l.command("cat", "../variables").Output()
	if err != nil {
		return nil, err
	}
	l.env = append(l.env, strings.Split(strings.TrimSpace(string(variables)), "\n")...)
	rounds, args := 40*l.rounds, []string{"emit", "LOOP_COMPLETE", "It is done."}
	if l.rival != "" {
		return l.againstRival("ralph emit", rounds, 0, args...)
	}
	got, err := interleave(rounds,
		func() (sample, error) { return l.timed(0, append([]string{l.ralph}, args...)...) },
		func() (sample, error) { return l.timed(0, "git", "--version") })
	if err != nil {
		return nil, err
	}
	return []figure{ratio("ralph emit, against git --version", got[0].wall, got[1].wall, 6)}, nil
}

// ownWords takes its figure from the scenario that holds it in the tests.
func ownWords(l *lab) ([]figure, error) {
	scenario, err := txtar.ParseFile("internal/ui/command/run/testdata/agents/fullest-prompt.txtar")
	if err != nil {
		return nil, err
	}
	for _, file := range scenario.Files {
		if err := l.write("../"+file.Name, string(file.Data)); err != nil {
			return nil, err
		}
	}
	count, err := l.command("sh", "../count.sh").Output()
	if err != nil {
		return nil, err
	}
	size, err := strconv.ParseFloat(strings.TrimSpace(string(count)), 64)
	return []figure{{work: "ralph's own words in the fullest prompt", value: size, target: 2000, format: "%.0f B"}}, err
}

// longRun takes at most three rounds, for each is long. "The same" is taken to mean within a tenth.
func longRun(l *lab) ([]figure, error) {
	const short, long, same = 1000, 10_000, 1.1
	got, err := interleave(min(l.rounds, 3), l.turns(short), l.turns(long))
	if err != nil {
		return nil, err
	}
	limit := long
	later, err := interleave(l.rounds, func() (sample, error) {
		limit++
		return l.timed(atLimit, l.ralph, "run", "--continue", "--max-iterations", strconv.Itoa(limit))
	}, func() (sample, error) { return l.timed(0, l.ralph, "status") })
	if err != nil {
		return nil, err
	}
	return []figure{
		ratio("a turn of 10,000, against one of 1,000", got[1].wall/long, got[0].wall/short, same),
		memoryRatio(got[1], got[0], same),
		within("  resume, and take a turn", later[0].wall, 500*time.Millisecond),
		within("  ralph status", later[1].wall, 300*time.Millisecond),
	}, nil
}
