package charset

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Names are the names of files, which unlike JSON's strings may be any bytes.
// In JSON, one that is not UTF-8 is a NUL, which no name holds, and then a Go string literal.
type Names []string

// MarshalJSON implements [json.Marshaler].
func (n Names) MarshalJSON() ([]byte, error) {
	names := slices.Clone([]string(n))
	for i, name := range names {
		if !utf8.ValidString(name) {
			names[i] = "\x00" + strconv.Quote(name)
		}
	}
	return json.Marshal(names)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Names) UnmarshalJSON(raw []byte) error {
	err := json.Unmarshal(raw, (*[]string)(n))
	for i, name := range *n {
		if literal, quoted := strings.CutPrefix(name, "\x00"); quoted && err == nil {
			(*n)[i], err = strconv.Unquote(literal)
		}
	}
	return err
}
