package job

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func add(t *testing.T, dir string, jobs ...int) {
	t.Helper()
	for _, n := range jobs {
		if err := OpenLedger[int](Context{RunDir: dir, Job: n, Scope: "a/b"}, "numbers").Add(n); err != nil {
			t.Error(err)
		}
	}
}

func entries(t *testing.T, dir string) []int {
	t.Helper()
	records, err := OpenLedger[int](Context{RunDir: dir}, "numbers").Records()
	if err != nil {
		t.Fatal(err)
	}
	var got []int
	for _, r := range records {
		if r.Job != r.Entry || r.Scope != "a/b" {
			t.Errorf("record %+v has the wrong stamp", r)
		}
		got = append(got, r.Entry)
	}
	return got
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	want := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}
	for _, n := range want {
		writers.Go(func() { add(t, dir, n) })
	}
	writers.Wait()
	if got := slices.Sorted(slices.Values(entries(t, dir))); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRewindSetsLaterJobsAside(t *testing.T) {
	dir := t.TempDir()
	for _, jobs := range [][]int{nil, {1, 4, 2, 5}, {6}} {
		add(t, dir, jobs...)
		if err := RewindLedgers(dir, 2); err != nil {
			t.Fatal(err)
		}
	}
	add(t, dir, 3)
	if got, want := entries(t, dir), []int{1, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if kept, _ := recordFiles(filepath.Join(dir, "rewound", "numbers")); len(kept) != 3 {
		t.Errorf("set aside %v, want three records", kept)
	}
}

func TestADamagedRecordIsNamed(t *testing.T) {
	dir := t.TempDir()
	add(t, dir, 1)
	path := filepath.Join(dir, "ledger", "numbers", "00000001.json")
	if err := os.WriteFile(path, []byte("{"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := OpenLedger[int](Context{RunDir: dir}, "numbers").Records()
	if err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, want an error that names %s", err, path)
	}
}
