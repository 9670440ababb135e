package cmdline

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/chat"
)

// OpenPhone keeps a phone in touch with the project beside a command's own work, until hangUp.
func OpenPhone(ctx context.Context, c *cli.Context, phone ops.Phone) (hangUp func()) {
	WarnOfPhone(c, phone)
	return chat.Open(ctx, phone, chat.Options{Warn: Warn})
}

// WarnOfPhone prints what is amiss in its settings.
func WarnOfPhone(c *cli.Context, phone ops.Phone) {
	for _, d := range phone.Warnings {
		PrintWarning(c, ops.Warning{Diagnostic: &d})
	}
}
