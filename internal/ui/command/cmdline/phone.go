package cmdline

import (
	"context"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/ui/chat"
)

// OpenPhone keeps a phone in touch with the project beside a command's own work, until hangUp.
func OpenPhone(ctx context.Context, phone ops.Phone) (hangUp func()) {
	WarnOfPhone(phone)
	return chat.Open(ctx, phone, chat.Options{Warn: Warn})
}

// WarnOfPhone prints what is amiss in its settings.
func WarnOfPhone(phone ops.Phone) {
	for _, d := range phone.Warnings {
		PrintWarning(ops.Warning{Diagnostic: &d})
	}
}
