// Package jsonline writes JSON that agents and people will read.
package jsonline

import (
	"bytes"
	"encoding/json"
)

// Marshal is [json.Marshal], except that it leaves <, > and & as they are.
func Marshal[T any](value T) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n")), err
}

// Escape returns a text as it stands between the quotes of a string.
func Escape(text string) string {
	quoted, _ := Marshal(text) // a string cannot fail
	return string(quoted[1 : len(quoted)-1])
}
