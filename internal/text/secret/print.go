package secret

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"github.com/ralph/ralph/internal/text/jsonline"
)

// A Print finds a secret in a text, and does not hold it.
type Print struct {
	Name   string `json:"name"`
	Length int    `json:"length"`
	// First and Last spare the hashing of most places.
	First byte   `json:"first"`
	Last  byte   `json:"last"`
	Sum   string `json:"sum"`
}

// Prints returns one for each spelling of the secret.
func (s Secret) Prints(salt string) (prints []Print) {
	for _, v := range jsonline.Spellings(s.Value) {
		prints = append(prints, Print{s.Name, len(v), v[0], v[len(v)-1], sum(salt, []byte(v))})
	}
	return prints
}

func sum(salt string, value []byte) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(append([]byte(salt), value...)))
}

// In looks for the secret.
func (p Print) In(text []byte, salt string) (_ Secret, found bool) {
	for p.Length > 0 {
		at := bytes.IndexByte(text, p.First)
		if at < 0 || at+p.Length > len(text) {
			break
		}
		if value := text[at : at+p.Length]; value[p.Length-1] == p.Last && sum(salt, value) == p.Sum {
			return Secret{p.Name, string(value)}, true
		}
		text = text[at+1:]
	}
	return Secret{}, false
}
