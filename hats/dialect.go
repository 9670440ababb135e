package hats

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/expr-lang/expr"

	"github.com/ralph/ralph/internal/lang/prose"
)

// dialect is expr without the clock, the time zone or the order of Go's maps.
// A run's state is replayed, so an expression must always give the same value.
var dialect = []expr.Option{
	expr.Env(Env{}),
	expr.DisableBuiltin("now"),
	expr.DisableBuiltin("date"),
	expr.DisableBuiltin("timezone"),
	inKeyOrder("keys", func(key string, _ any) any { return key }),
	inKeyOrder("values", func(_ string, value any) any { return value }),
	inKeyOrder("toPairs", func(key string, value any) any { return []any{key, value} }),
	expr.Function("prose", func(args ...any) (any, error) {
		value, err := toJSON(reflect.ValueOf(args[0]))
		return prose.Of(value), err
	}, new(func(any) string)),
}

// inKeyOrder replaces a built-in function that makes a list from a map.
func inKeyOrder(name string, item func(key string, value any) any) expr.Option {
	return expr.Function(name, func(args ...any) (any, error) {
		value, err := toJSON(reflect.ValueOf(args[0]))
		fields, ok := value.(map[string]any)
		if err != nil || !ok {
			return nil, fmt.Errorf("%s takes a map, not %s", name, describe(value))
		}
		items := make([]any, 0, len(fields))
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			items = append(items, item(key, fields[key]))
		}
		return items, nil
	}, new(func(any) []any))
}
