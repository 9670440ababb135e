package git

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ralph/ralph/internal/text/lists"
)

// An objectStore writes loose objects. Through git, a snapshot would cost
// several processes, and attributes and filters would alter the bytes.
type objectStore struct{ dir, format string }

func objectHeader(kind string, data []byte) []byte {
	return fmt.Appendf(nil, "%s %d\x00", kind, len(data))
}

func (s objectStore) id(kind string, data []byte) string {
	sum := sha1.New()
	if s.format == "sha256" {
		sum = sha256.New()
	}
	sum.Write(objectHeader(kind, data))
	sum.Write(data)
	return hex.EncodeToString(sum.Sum(nil))
}

func (s objectStore) put(kind string, data []byte) (string, error) {
	id := s.id(kind, data)
	if s.touch(id) {
		return id, nil
	}
	if err := s.write(s.path(id), objectHeader(kind, data), data); err != nil {
		return "", fmt.Errorf("storing a git object: %w", err)
	}
	return id, nil
}

func (s objectStore) path(id string) string { return filepath.Join(s.dir, id[:2], id[2:]) }

// touch reports whether a loose object exists, and keeps a concurrent `git gc` from pruning it.
func (s objectStore) touch(id string) bool {
	now := time.Now()
	return os.Chtimes(s.path(id), now, now) == nil
}

var compressors = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed)
	return compressor
}}

func (s objectStore) write(path string, header, data []byte) error {
	if err := s.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	// `git gc` clears away files of this name that a killed process leaves.
	file, err := os.CreateTemp(filepath.Dir(path), "tmp_obj_")
	if err != nil {
		return err
	}
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	buffer := bufio.NewWriter(file)
	compressor.Reset(buffer)
	_, err = io.Copy(compressor, io.MultiReader(bytes.NewReader(header), bytes.NewReader(data)))
	if err = errors.Join(err, compressor.Close(), buffer.Flush(), file.Chmod(0o444), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
}

// makeFolder copies the store's mode, which matters where a group shares it.
func (s objectStore) makeFolder(dir string) error {
	err := os.Mkdir(dir, 0o777)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if store, statErr := os.Stat(s.dir); err == nil && statErr == nil {
		_ = os.Chmod(dir, store.Mode())
	}
	return err
}

// putCommit makes a private commit: unsigned, and needing no user.name.
func (s objectStore) putCommit(tree, message string, parents ...string) (string, error) {
	who := fmt.Sprintf("%s %d +0000", privateAuthor, time.Now().Unix())
	return s.putCommitAs(tree, fmt.Sprintf("author %s\ncommitter %s\n\n%s\n", who, who, message), parents)
}

const privateAuthor = "ralph <ralph@localhost>"

// putCommitAs takes all of a commit's text from its author on.
func (s objectStore) putCommitAs(tree, rest string, parents []string) (string, error) {
	text := fmt.Appendf(nil, "tree %s\n", tree)
	for i, parent := range parents {
		if parent != "" && !slices.Contains(parents[:i], parent) {
			text = fmt.Appendf(text, "parent %s\n", parent)
		}
	}
	return s.put("commit", append(text, rest...))
}

// An ObjectReader reads objects through one git process. The caller closes it.
type ObjectReader struct{ batch }

// NewObjectReader starts that process when it is first needed.
func (r *Repo) NewObjectReader() *ObjectReader {
	return &ObjectReader{batch{call: r.git("cat-file", "--batch")}}
}

// Close ends the process.
func (o *ObjectReader) Close() { o.stop() }

// Read returns the content of an object.
func (o *ObjectReader) Read(id string) ([]byte, error) {
	kind, data, err := o.lookUp(id)
	if err == nil && kind == "" {
		err = fmt.Errorf("the repository lacks the object %s", id)
	}
	return data, err
}

// lookUp returns no kind for an object that is not there.
func (o *ObjectReader) lookUp(id string) (kind string, data []byte, err error) {
	err = o.ask(id+"\n", func(out *bufio.Reader) error {
		header, err := readUntil(out, '\n')
		fields := strings.Fields(header)
		if err != nil || len(fields) != 3 {
			return err
		}
		size, err := strconv.Atoi(fields[2])
		if err != nil {
			return err
		}
		data = make([]byte, size+len("\n"))
		_, err = io.ReadFull(out, data)
		kind, data = fields[1], data[:size]
		return err
	})
	return kind, data, err
}

// blob reads one by any of its names, such as COMMIT:PATH.
func (r *Repo) blob(name string) (string, error) { return r.git("cat-file", "blob", name).output() }

// Lacks returns those of the commits that the repository does not have.
func (r *Repo) Lacks(commits []string) []string {
	objects := r.NewObjectReader()
	defer objects.Close()
	return lists.Filter(commits, func(id string) bool {
		kind, _, _ := objects.lookUp(id)
		return kind != "commit"
	})
}

// IsID reports that a text is the whole name of an object.
func IsID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// ShortHash abbreviates a commit's id for a person.
func ShortHash(hash string) string { return hash[:min(len(hash), 10)] }
