package hats_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ralph/ralph/hats"
)

func TestCorpus(t *testing.T) {
	shared := os.Getenv("RALPH_TEST_SHARED")
	if shared == "" {
		t.Skip("RALPH_TEST_SHARED is not set")
	}
	rows := strings.Split(strings.TrimSpace(readFile(t, filepath.Join(shared, "corpus", "hats-expected.tsv"))), "\n")
	for _, row := range rows[1:] {
		fields := strings.Split(row, "\t")
		name, count, expect := fields[0], fields[1], fields[2]
		for _, role := range []hats.Role{hats.RoleProject, hats.RoleHats} {
			t.Run(name+"/"+string(role), func(t *testing.T) {
				file := hats.File{Role: role, Name: name, Text: readFile(t, filepath.Join(shared, "corpus", "hats", name))}
				w, err := hats.Load(hats.Sources{Files: []hats.File{file}}, hats.Options{Backends: hats.BuiltinBackends()})
				if found, ok := errors.AsType[hats.Diagnostics](err); ok && expect == "either" && found[0].Pos.Line > 0 {
					return
				}
				if err != nil {
					t.Fatal(err)
				}
				if got := strconv.Itoa(len(w.Hats)); got != count {
					t.Errorf("%s hats, want %s", got, count)
				}
				for _, d := range append(w.Warnings, w.Notes...) {
					t.Log(d)
				}
			})
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
