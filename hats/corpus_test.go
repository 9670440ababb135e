package hats_test

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
)

func TestCorpus(t *testing.T) {
	shared := testkit.Shared(t)
	rows := strings.Split(strings.TrimSpace(testkit.Read(t, filepath.Join(shared, "corpus", "hats-expected.tsv"))), "\n")
	for _, row := range rows[1:] {
		fields := strings.Split(row, "\t")
		name, count, expect := fields[0], fields[1], fields[2]
		for _, role := range []hats.Role{hats.RoleProject, hats.RoleHats} {
			t.Run(name+"/"+string(role), func(t *testing.T) {
				file := hats.File{Role: role, Name: name, Text: testkit.Read(t, filepath.Join(shared, "corpus", "hats", name))}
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
