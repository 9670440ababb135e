// Package typed finishes what package early left for want of the schema library,
// as soon as that has been initialised. Import it from main alone.
package typed

import (
	"github.com/ralph/ralph/internal/ui/command/early"
	"github.com/ralph/ralph/schema"
)

func init() {
	if e := early.Unchecked; e != nil {
		if compiled, err := schema.CompilePayload(e.Schema); err == nil && compiled.Validate(e.Payload) == nil {
			e.Post()
		}
	}
}
