// Package lists has the functions on slices that the standard library lacks.
package lists

// Filter returns the items to keep in a new list, which is nil if there are none.
func Filter[T any](list []T, keep func(T) bool) (kept []T) {
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// OrEmpty returns a copy that is never nil, and so never null in JSON.
func OrEmpty[T any](list []T) []T { return append([]T{}, list...) }

// First returns at most n items from the start of a list, and copies none.
func First[S ~[]T, T any](list S, n int) S { return list[:min(len(list), n)] }

// Last returns at most n items from its end.
func Last[S ~[]T, T any](list S, n int) S { return list[max(0, len(list)-n):] }
