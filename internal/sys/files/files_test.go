package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, raw := range map[string]string{
		"plain":        "é\n",
		"bom and crlf": "\xef\xbb\xbfé\r\n",
		"old mac":      "é\r",
		"utf-16le":     "\xff\xfe\xe9\x00\r\x00\n\x00",
		"utf-16be":     "\xfe\xff\x00\xe9\x00\n",
	} {
		if got := Decode([]byte(raw)); got != "é\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestReadRefusesALargeFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big")
	if err := Replace(path, make([]byte, 1<<20+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, 1<<20); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestReplaceWritesThroughALink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := os.WriteFile(target, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if err := Replace(link, []byte("new"), 0o644); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(target); string(got) != "new" {
		t.Errorf("target holds %q", got)
	}
}
