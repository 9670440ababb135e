// Package ops holds every operation that a person or a program may ask of
// ralph. The command line and the terminal UI are faces on it, with no policy
// of their own.
//
// Data goes in and data comes out. Nothing here prints, and only errors are
// sentences. Nothing here reads the environment or the working directory: a
// [Caller] says who asks, and from where. But a process that descends from an
// agent's turn is that agent, whatever it says. The programs that a run starts do
// inherit this process's environment.
//
// A process drives one run at a time, since it adopts all its orphans. One that
// serves many gives each a process of its own, with [Caller.Detach].
package ops
