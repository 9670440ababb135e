// Package released holds today's ralph to what was released: the runs and
// files that users have stored, and the names that their programs use.
//
// It has only tests. testdata/README.md says where their data comes from.
package released
