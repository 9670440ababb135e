// Package web is the command that serves the web pages.
package web

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/ui/command/cmdline"
	"github.com/ralph/ralph/internal/ui/web"
)

const loopback = "127.0.0.1"

// Command is `ralph web`.
func Command() *cli.Command {
	return &cli.Command{
		Name:        "web",
		Usage:       "watch, answer and review runs in a browser",
		Description: cmdline.Examples("ralph web", "ralph web --listen 127.0.0.1:8080 --no-open"),
		Before:      cmdline.CheckOperandCount,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Usage: "listen on `HOST:PORT` (default: " + loopback + ", and a port that is the project's own)"},
			cmdline.Toggle("no-open", "print the address, and open no browser"),
			// These are ralph-orchestrator's, which has two servers.
			&cli.StringFlag{Name: "workspace", Hidden: true},
			&cli.StringFlag{Name: "frontend-port", Hidden: true},
			&cli.StringFlag{Name: "backend-port", Hidden: true},
		},
		Action: serve,
	}
}

func serve(c *cli.Context) error {
	host, port, err := hostAndPort(c)
	if err != nil {
		return err
	}
	caller := cmdline.Caller(c)
	if dir := c.String("workspace"); dir != "" {
		caller.Dir, caller.Root = files.From(caller.Dir, dir), ""
		if info, err := os.Stat(caller.Dir); err != nil || !info.IsDir() {
			return fmt.Errorf("--workspace takes a folder, and %s is none", dir)
		}
	}
	server, err := web.New(caller, host)
	if err != nil {
		return err
	}
	listener, err := listen(host, port, server.Root())
	if err != nil {
		return fmt.Errorf("%w; name another address with --listen", err)
	}
	ctx, stop := cmdline.Interruptible(c.Context)
	defer stop()
	defer caller.KeepInTouch(ctx, cmdline.Warn)()
	origin := originOf(host, listener.Addr().(*net.TCPAddr))
	lasting, once := server.Entrances()
	if err := cmdline.PrintPlain(c, fmt.Sprintf("The runs of %s are at\n\n  %s\n\n"+
		"Whoever has that address can start programs as you. Ctrl-C ends the server, and no run.\n", server.Root(), origin+lasting)); err != nil {
		return err
	}
	if !c.Bool("no-open") {
		openBrowser(origin + once)
	}
	return server.Serve(ctx, listener)
}

// hostAndPort gives no port if the user has named none.
func hostAndPort(c *cli.Context) (host, port string, err error) {
	if !c.IsSet("listen") {
		return loopback, cmp.Or(c.String("frontend-port"), c.String("backend-port")), nil
	}
	if host, port, err = net.SplitHostPort(c.String("listen")); err != nil || port == "" {
		return "", "", fmt.Errorf("--listen takes HOST:PORT, such as %s:8080, not %q", loopback, c.String("listen"))
	}
	return cmp.Or(host, loopback), port, nil
}

// listen gives a project the same port each time, if that is free, so that open
// pages find the server again. These ports are below those that systems hand out.
func listen(host, port, root string) (net.Listener, error) {
	const first, count = 20_000, 10_000
	own := strconv.Itoa(first + int(crc32.ChecksumIEEE([]byte(root))%count))
	listener, err := net.Listen("tcp", net.JoinHostPort(host, cmp.Or(port, own)))
	if err != nil && port == "" {
		return net.Listen("tcp", net.JoinHostPort(host, "0"))
	}
	return listener, err
}

func originOf(host string, at *net.TCPAddr) string {
	if !at.IP.IsLoopback() {
		cmdline.Warn("other machines can reach this address, and plain HTTP shows its token to the network; use one that you trust, such as a VPN")
	}
	if at.IP.IsUnspecified() {
		host = loopback
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(at.Port))
}

// openBrowser says nothing where there is none, since the address is printed.
func openBrowser(address string) {
	program := "xdg-open"
	if runtime.GOOS == "darwin" {
		program = "open"
	}
	if cmd := exec.Command(program, address); cmd.Start() == nil {
		go func() { _ = cmd.Wait() }()
	}
}
