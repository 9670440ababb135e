package temporal

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
)

// dial takes TLS, the API key and, unless one is given, the namespace from
// Temporal's usual variables and settings file. It returns the namespace.
func dial(ctx context.Context, server, namespace string, logger *slog.Logger) (client.Client, string, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, "", err
	}
	options.HostPort, options.Namespace = server, cmp.Or(namespace, options.Namespace, client.DefaultNamespace)
	options.Logger = log.NewStructuredLogger(slog.New(warningsOnly{logger.Handler()}))
	c, err := client.DialContext(ctx, options)
	return c, options.Namespace, err
}

type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func (h warningsOnly) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warningsOnly{h.Handler.WithAttrs(attrs)}
}

// isGone reports that a workflow has ended, or never was.
func isGone(err error) bool {
	_, gone := errors.AsType[*serviceerror.NotFound](err)
	return gone
}
