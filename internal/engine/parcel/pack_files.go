package parcel

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/secret"
)

// disguise takes the secrets and this machine's folders out of a text.
func (k *packing) disguise(text []byte) []byte {
	for _, p := range k.prints {
		if s, found := p.In(text, k.run.ID); found {
			k.learn([]secret.Secret{s})
		}
	}
	return k.cloak.hide(secret.MaskShapes(k.secrets.Mask(text, nil)))
}

// renameObjects puts what rule returns in place of each name of a git object.
func renameObjects(text []byte, rule func(id string) (string, error)) (_ []byte, err error) {
	const shortest = 40
	for start, end := 0, 0; end <= len(text) && err == nil; end++ {
		if end < len(text) && (text[end] >= '0' && text[end] <= '9' || text[end] >= 'a' && text[end] <= 'f') {
			continue
		}
		if start > 0 && text[start-1] == '\\' {
			start++
		}
		if end-start >= shortest && git.IsID(string(text[start:end])) {
			var id string
			id, err = rule(string(text[start:end]))
			copy(text[start:end], id)
		}
		start = end + 1
	}
	return text, err
}

// rewriteRelied is for a text whose objects the run relies on, and which therefore travel too.
func (k *packing) rewriteRelied(text []byte, head string) ([]byte, error) {
	return renameObjects(k.disguise(text), func(id string) (string, error) { return k.sieve.Mention(id, head) })
}

// rewriteText is for a text that is only read.
func (k *packing) rewriteText(text []byte) ([]byte, error) {
	return renameObjects(k.disguise(text), func(id string) (string, error) { return k.sieve.Known(id), nil })
}

func (k *packing) put(name string, f git.File) error {
	k.stamps[name] = statcache.Stamp{}
	return k.crate.Put(name, f)
}

// putFile reads a file only if it has changed. One that has gone meanwhile is left out.
func (k *packing) putFile(name, file string, rewrite func([]byte) ([]byte, error)) error {
	taken := time.Now()
	stamp, err := statcache.Stat(file)
	if err == nil && stamp == k.earlier[name] {
		k.stamps[name] = stamp
		return nil
	}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		data, err = rewrite(data)
	}
	if err != nil {
		return err
	}
	k.stamps[name] = stamp.Trusted(taken)
	return k.crate.Put(name, git.File{Data: data, Executable: stamp.Mode&0o100 != 0})
}

func (k *packing) packJournal() error {
	const perPiece = 64
	piece := func(record int) string { return fmt.Sprintf("%s%08d.jsonl", journalDir, record/perPiece) }
	for i := 0; i < k.written; i += perPiece {
		k.stamps[piece(i)] = statcache.Stamp{}
	}
	for ; k.written < len(k.records); k.written++ {
		line, err := k.lineOf(k.records[k.written], k.heads[k.written])
		if err != nil {
			return err
		}
		if k.written%perPiece == 0 {
			k.piece = nil
		}
		k.piece = append(k.piece, line...)
		if (k.written+1)%perPiece == 0 || k.written+1 == len(k.records) {
			if err := k.put(piece(k.written), git.File{Data: k.piece}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *packing) lineOf(r journal.Record, head string) ([]byte, error) {
	if r.Turn != nil {
		// Only this machine's CLI has the conversation.
		turn := *r.Turn
		turn.Conversation, r.Turn = nil, &turn
	}
	line, err := r.Line()
	if err == nil {
		line, err = k.rewriteRelied(line, head)
	}
	if r.Setup != nil {
		for _, name := range secret.MaskedIn(string(line)) {
			k.hidden[name] = true
		}
	}
	return journal.Reseal(line), err
}

// packFolder takes the logs last, when all the objects that they may name are known.
func (k *packing) packFolder(noInbox bool) error {
	var logs []string
	err := walkFiles(k.run.Dir, func(name string) error {
		switch top, _, _ := strings.Cut(name, "/"); {
		case !travels(name), noInbox && top == "inbox":
		case top == "ledger", top == "verdict.json":
			return k.putFile(runDir+name, filepath.Join(k.run.Dir, name), func(text []byte) ([]byte, error) {
				return k.rewriteRelied(text, cmp.Or(k.jobHeads[int(gjson.GetBytes(text, "job").Int())], k.views[0].Head))
			})
		default:
			logs = append(logs, name)
		}
		return nil
	})
	for _, name := range logs {
		err = cmp.Or(err, k.putFile(runDir+name, filepath.Join(k.run.Dir, name), func(text []byte) ([]byte, error) {
			text, err := k.rewriteText(text)
			return resealed(name, text), err
		}))
	}
	return err
}

// resealed mends the journal that a rewind has set aside.
func resealed(name string, text []byte) []byte {
	if isRewound, _ := path.Match("rewinds/*/journal.jsonl", name); isRewound {
		return journal.Reseal(text)
	}
	return text
}

// walkFiles names the regular files below a folder, which need not exist.
func walkFiles(dir string, visit func(name string) error) error {
	return filepath.WalkDir(dir, func(file string, e fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || err == nil && !e.Type().IsRegular() {
			return nil
		} else if err != nil {
			return err
		}
		return visit(strings.TrimPrefix(file, dir+"/"))
	})
}

// packLeftovers takes what is kept neither in the run's folder nor in its trees.
func (k *packing) packLeftovers(extra Extra) error {
	err := k.putFile(memoriesFile, k.w.Path(k.w.Memories()), k.rewriteText)
	prompt := k.Loop.Run().PromptPath
	if name, outside := strings.CutPrefix(string(k.cloak.hide([]byte(prompt))), token("run")+"/"); outside {
		err = cmp.Or(err, k.putFile(runDir+name, prompt, k.rewriteText))
	}
	if shelf := parallel.PapersDir(k.w); k.w.Parallel != nil {
		err = cmp.Or(err, walkFiles(shelf, func(name string) error { return k.putFile(shelfDir+name, filepath.Join(shelf, name), k.rewriteText) }))
	}
	return cmp.Or(err, k.packExtra(extra))
}

func (k *packing) packExtra(extra Extra) (err error) {
	for name, data := range extra.Files {
		data, textErr := k.rewriteText(bytes.Clone(data))
		err = cmp.Or(err, textErr, k.put(extraDir+name, git.File{Data: data}))
	}
	return err
}
