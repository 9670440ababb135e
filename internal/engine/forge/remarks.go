package forge

import (
	"context"
	"net/http"
	"slices"
	"strings"
)

// noteMark begins ralph's note. Its author may be the very person who reviews.
const noteMark = "<!-- ralph -->\n"

// A remark is a comment in the conversation of an issue or a pull request.
type remark struct {
	Comment
	id  int64
	bot bool
}

// A board is a forge's remarks, as far as ralph's note needs them.
type board interface {
	MayWrite(ctx context.Context, user string) (bool, error)
	remarks(ctx context.Context, number int) ([]remark, error)
	addRemark(ctx context.Context, number int, text string) error
	editRemark(ctx context.Context, id int64, text string) error
}

func setNote(ctx context.Context, b board, number int, markdown string) error {
	note, err := findNote(ctx, b, number)
	text := noteMark + strings.TrimSpace(markdown)
	switch {
	case err != nil, note.Body == text:
		return err
	case note.id == 0:
		return b.addRemark(ctx, number, text)
	}
	return b.editRemark(ctx, note.id, text)
}

// findNote returns ralph's note, or the zero remark. Anybody can write the mark,
// but only ralph's is from an app or from somebody with write access.
func findNote(ctx context.Context, b board, number int) (remark, error) {
	remarks, err := b.remarks(ctx, number)
	if err != nil {
		return remark{}, err
	}
	for _, r := range remarks {
		if !isNote(r.Comment) {
			continue
		} else if r.bot {
			return r, nil
		}
		if ours, err := b.MayWrite(ctx, r.Author); ours {
			return r, nil
		} else if err != nil && !refusedWith(err, http.StatusForbidden) {
			return remark{}, err
		}
	}
	return remark{}, nil
}

func isNote(c Comment) bool { return strings.HasPrefix(c.Body, strings.TrimSpace(noteMark)) }

// conversation merges remarks and reviews, leaving out what says nothing.
func conversation(remarks []remark, reviews []Comment) (all []Comment) {
	for _, r := range remarks {
		all = append(all, r.Comment)
	}
	all = slices.DeleteFunc(append(all, reviews...), func(c Comment) bool {
		return isNote(c) || strings.TrimSpace(c.Body) == "" && c.Verdict == ""
	})
	slices.SortStableFunc(all, func(a, b Comment) int { return a.At.Compare(b.At) })
	return all
}
