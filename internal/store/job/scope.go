package job

import "strings"

// Within reports whether a scope is outer, or lies in it. The top holds them all.
func Within(scope, outer string) bool {
	return outer == "" || scope == outer || strings.HasPrefix(scope, outer+"/")
}

// Outer returns the scope that an item's scope lies in.
func Outer(scope string) string { return scope[:strings.LastIndexByte(scope, '/')] }
