package chat

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/ralph/ralph/internal/ops"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/lists"
)

// telegram ends a question with its code, which a reply quotes and a button carries.
type telegram struct{ ops.Bot }

// telegramButtons is as many as a message can usefully have.
const telegramButtons = 20

type update struct {
	ID      int64            `json:"update_id"`
	Message *telegramMessage `json:"message"`
	Button  *struct {
		ID, Data string
		Message  telegramMessage
	} `json:"callback_query"`
}

type telegramMessage struct {
	Chat struct{ ID int64 }
	Date int64
	Text string
	// Quoted is the message that this one replies to.
	Quoted struct{ Text string } `json:"reply_to_message"`
}

func (u update) cursor() string { return strconv.FormatInt(u.ID+1, 10) }

func (t telegram) call(ctx context.Context, method string, body object, wait time.Duration, result any) error {
	r := request{url: t.API + "/bot" + t.Token + "/" + method, body: body, wait: wait, secret: t.Token}
	err := r.do(ctx, func(body io.Reader) error {
		response := struct {
			OK     bool
			Result any
		}{Result: result}
		if err := json.NewDecoder(body).Decode(&response); err != nil || !response.OK {
			return errors.New("the response is not one of Telegram's; check the bot's api_url")
		}
		return nil
	})
	if r, ok := errors.AsType[*refusal](err); ok && r.status == http.StatusUnauthorized {
		return fmt.Errorf("%w; give `ralph bot onboard` a valid token", err)
	}
	return err
}

func (t telegram) username(ctx context.Context) (string, error) {
	var me struct{ Username string }
	err := t.call(ctx, "getMe", object{}, 0, &me)
	return me.Username, err
}

func (t telegram) check(ctx context.Context) (string, error) {
	name, err := t.username(ctx)
	return fmt.Sprintf("@%s, which obeys the chat %d", name, t.Chat), err
}

func (t telegram) send(ctx context.Context, m message) error {
	// With a preview, Telegram would fetch whatever address an agent has written.
	body := object{"chat_id": t.Chat, "link_preview_options": object{"is_disabled": true}}
	text := m.title + "\n" + clip(m.text, mostText)
	switch {
	case len(m.choices) > 0:
		text += "\n\nTap a button, or reply to this message with NUMBER [TEXT]. #q" + m.code
		var rows [][]object
		for i, label := range lists.First(m.choices, telegramButtons) {
			rows = append(rows, []object{{"text": label, "callback_data": fmt.Sprint(m.code, " ", i+1)}})
		}
		body["reply_markup"] = object{"inline_keyboard": rows}
	case m.code != "":
		text += "\n\nReply to this message. #q" + m.code
		body["reply_markup"] = object{"force_reply": true}
	}
	body["text"] = text
	return t.call(ctx, "sendMessage", body, 0, nil)
}

func (t telegram) updates(ctx context.Context, cursor string) (all []update, err error) {
	const wait, most = 25 * time.Second, 20
	offset, _ := strconv.ParseInt(cursor, 10, 64) // 0 is from the oldest
	body := object{"offset": offset, "limit": most, "timeout": int(wait.Seconds()), "allowed_updates": []string{"message", "callback_query"}}
	err = t.call(ctx, "getUpdates", body, wait, &all)
	return all, err
}

var quotedCode = lazy.Compile(`#q(` + codePattern + `)$`)

// receive gives of any other chat's message only the cursor.
func (t telegram) receive(ctx context.Context, cursor string, take func(reply) error) error {
	all, err := t.updates(ctx, cursor)
	for _, u := range all {
		r := reply{cursor: u.cursor()}
		if m := u.Message; m != nil && m.Chat.ID == t.Chat {
			r.text, r.at = m.Text, time.Unix(m.Date, 0)
			if match := quotedCode().FindStringSubmatch(m.Quoted.Text); match != nil && !isCommand(m.Text) {
				r.code = match[1]
			}
		} else if b := u.Button; b != nil && b.Message.Chat.ID == t.Chat {
			r.code, r.text, _ = strings.Cut(b.Data, " ")
			// This only stops the button's spinner.
			go t.call(ctx, "answerCallbackQuery", object{"callback_query_id": b.ID}, 0, nil) //nolint:errcheck // as it says
		}
		if err := take(r); err != nil {
			return err
		}
	}
	return err
}
