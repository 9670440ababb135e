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
