package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/sys/pace"
)

// Pair returns the chat that a bot is to obey, once it has been greeted there. That
// is chat, or with 0 the one that sends a code, which is given to show.
func Pair(ctx context.Context, phone ops.Phone, bot ops.Bot, chat int64, show func(username, code string)) (int64, error) {
	glance, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	release, err := bot.Line.Hold(glance)
	if errors.Is(err, context.DeadlineExceeded) {
		return 0, errors.New("a run, the queue or `ralph bot daemon` is using this bot; pair it when that has ended")
	} else if err != nil {
		return 0, err
	}
	defer release()
	t := telegram{bot}
	name, err := t.username(ctx)
	if err != nil {
		return 0, fmt.Errorf("cannot reach the bot: %w", err)
	}
	if t.Chat = chat; chat == 0 {
		const length = 10
		code := newCode(length)
		show(name, code)
		if t.Chat, err = t.awaitCode(ctx, code); err != nil {
			return 0, err
		}
	}
	if err := t.send(ctx, message{title: phone.Project(), text: "This chat is paired.\n\n" + help}); err != nil {
		return 0, fmt.Errorf("cannot write to the chat %d, which must have written to @%s first: %w", t.Chat, name, err)
	}
	return t.Chat, nil
}

// awaitCode moves the cursor, so that nothing from before the pairing is obeyed later.
func (t telegram) awaitCode(ctx context.Context, code string) (chat int64, _ error) {
	const lifetime = 10 * time.Minute
	for deadline := time.Now().Add(lifetime); time.Now().Before(deadline); pace.Sleep(ctx, interval) {
		all, err := t.updates(ctx, t.Line.Cursor())
		if err != nil {
			return 0, fmt.Errorf("cannot read the bot's messages: %w", err)
		}
		for _, u := range all {
			if err := t.Line.SetCursor(u.cursor()); err != nil {
				return 0, err
			}
			if m := u.Message; m != nil && strings.EqualFold(strings.TrimSpace(strings.TrimPrefix(m.Text, "/start")), code) {
				return m.Chat.ID, nil
			}
		}
	}
	return 0, errors.New("nobody sent the code within 10 minutes; run `ralph bot onboard` for another")
}
