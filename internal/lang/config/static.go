package config

import "github.com/ralph/ralph/hats"

// Static returns an expression's value if that is known before the run, and otherwise zero.
func Static[T any](e *hats.Expr) (known T) {
	if e != nil && e.Static {
		value, _ := e.Eval(nil)
		known, _ = value.(T)
	}
	return known
}
