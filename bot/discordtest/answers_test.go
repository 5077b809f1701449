package discordtest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"
)

const hello = `{"type":4,"data":{"content":"hello"}}`

func TestCallbackTypesFitTheInteraction(t *testing.T) {
	r := newGame(t, Options{})
	board := r.board()
	for _, c := range []struct {
		begin   func() *turn
		allowed []int
	}{
		{func() *turn { return r.command("play") }, []int{4, 5}},
		{func() *turn { return r.press(board) }, []int{4, 5, 6, 7}},
		{func() *turn { return r.autocomplete(new([]Choice)) }, []int{8}},
	} {
		for kind := range 13 {
			data := map[int]string{4: `"content":"x"`, 7: `"content":"x"`, 8: `"choices":[]`}[kind]
			res := c.begin().answer(fmt.Sprintf(`{"type":%d,"data":{%s}}`, kind, data))
			if slices.Contains(c.allowed, kind) {
				res.want(204, 0)
			} else {
				r.wantInvalid(res, "type")
			}
		}
	}
	r.wantInvalid(r.command("play").answer(`{"type":5,"data":{"flags":4}}`), "data.flags")
	r.wantInvalid(r.command("play").answer(`{"type":5,"data":{"content":"x"}}`), "data:")
}

func TestAutocomplete(t *testing.T) {
	r := newGame(t, Options{})
	var got []Choice
	in := r.autocomplete(&got)
	wantIn(t, in.event, `{"name":"moves","type":3,"value":"7h","focused":true}`)
	r.wantInvalid(in.answer(`{"type":8,"data":{}}`), "data.choices")
	r.wantInvalid(in.answer(`{"type":8,"data":{"choices":[`+times(26, `{"name":"n","value":"#"}`)+`]}}`), "data.choices")
	in.answer(`{"type":8,"data":{"choices":[{"name":"7♥ → 8♠","value":"7h-8s"}]}}`).want(204, 0)
	in.reply()
	if want := []Choice{{Name: "7♥ → 8♠", Value: "7h-8s"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneAnswerInThreeSecondsThenFifteenMinutes(t *testing.T) {
	r := newGame(t, Options{})
	prompt, late := r.command("play"), r.command("play")
	prompt.followUp(`{"content":"too soon"}`).want(404, 10015)
	r.advance(3 * time.Second)
	r.call("POST", prompt.callbackPath()+"?with_response=true", hello).want(200, 0, `"resource":{"message":{`, `"content":"hello"`)
	prompt.answer(hello).want(400, 40060)
	r.advance(time.Millisecond)
	late.answer(hello).want(404, 10062)
	if o := <-late.outcome; !errors.Is(o.err, ErrNoAnswer) {
		t.Errorf("a late answer gave %v", o.err)
	}
	r.advance(15*time.Minute - 3001*time.Millisecond)
	prompt.original("GET", "").want(200, 0, `"content":"hello"`)
	r.advance(time.Millisecond)
	prompt.original("PATCH", `{"content":"x"}`).want(401, 50027)
	r.wantRefusals(4)
}

func TestAUserGivesUpAfterThreeRealSecondsUnlessDeferred(t *testing.T) {
	t.Parallel()
	r := newGame(t, Options{})
	deferred := r.command("play")
	deferred.answer(`{"type":5}`).want(204, 0)
	refused := r.command("play")
	refused.answer(`{"type":4}`).want(400, 50006)
	o := <-refused.outcome
	if !errors.Is(o.err, ErrNoAnswer) {
		t.Fatalf("got %v", o.err)
	}
	wantIn(t, o.err.Error(), "empty message")
	refused.answer(hello).want(404, 10062)
	deferred.followUp(`{"content":"x"}`).want(200, 0)
	deferred.reply()
}

func TestUpdatesReplaceKeepOrPileUpAttachments(t *testing.T) {
	r := newGame(t, Options{})
	const fresh = png + "2"
	for _, c := range []struct {
		name, attachments string
		files             []string
		update, edit      []string
	}{
		{"listed", `[{"id":"0"}]`, []string{fresh}, []string{fresh}, []string{fresh}},
		{"unlisted", `null`, []string{fresh}, []string{png, fresh}, []string{png, fresh}},
		{"cleared", `[]`, nil, nil, nil},
		{"kept", `[{"id":"%d"}]`, nil, []string{png}, []string{png}},
		{"unmentioned", `null`, nil, nil, []string{png}},
	} {
		for _, deferred := range []bool{false, true} {
			board, want := r.board(), c.update
			data := `{"content":"moved","attachments":` + c.attachments + `}`
			if c.name == "kept" {
				data = fmt.Sprintf(data, board.Attachments[0].ID)
			}
			in := r.press(board)
			if deferred {
				want = c.edit
				in.answer(`{"type":6}`).want(204, 0)
				in.original("PATCH", data, c.files...).want(200, 0)
			} else {
				in.answer(`{"type":7,"data":`+data+`}`, c.files...).want(204, 0)
			}
			reply := in.reply()
			var got []string
			for _, a := range reply.Message.Attachments {
				got = append(got, string(a.Data))
			}
			m := reply.Message
			if !slices.Equal(got, want) || !reply.Updated || reply.Deferred != deferred || m.ID != board.ID || m.Edits != 1 || len(m.Buttons()) != 1 {
				t.Errorf("%s, deferred %t: got %+v, want files %q", c.name, deferred, reply, want)
			}
		}
	}
}

func TestSizesOnlyAndBytes(t *testing.T) {
	r := newGame(t, Options{SizesOnly: true})
	in := r.command("play")
	in.answer(`{"type":5}`).want(204, 0)
	edit := r.request("PATCH", fmt.Sprintf("/webhooks/%d/%s/messages/@original", ApplicationID, in.Token), `{}`, png)
	r.send(edit).want(200, 0)
	reply := in.reply()
	if a := reply.Message.Attachments[0]; a.Data != nil || a.Size != len(png) || reply.Bytes != len(`{"type":5}`)+int(edit.ContentLength) {
		t.Errorf("got %+v", reply)
	}
}

func TestVisibilityIsFixedAtCreation(t *testing.T) {
	r := newGame(t, Options{})
	other := r.Client(r.NewUser("Player 2"), r.player.Place)
	for _, flags := range []int{64, 0} {
		in := r.command("play")
		in.answer(fmt.Sprintf(`{"type":5,"data":{"flags":%d}}`, flags)).want(204, 0)
		thinking, err := r.player.WaitFor(t.Context(), func(m Message) bool { return m.Thinking })
		if err != nil {
			t.Fatal(err)
		}
		opposite := fmt.Sprintf(`{"content":"x","flags":%d}`, 64-flags)
		in.followUp(opposite).want(200, 0)
		in.original("PATCH", opposite).want(200, 0)
		m, _ := r.player.Message(in.reply().Message.ID)
		if _, public := other.Message(m.ID); m.ID != thinking.ID || m.Thinking || m.Private != (flags == 64) || public == m.Private {
			t.Errorf("deferred with flags %d: %+v", flags, m)
		}
	}
	private := r.player.Messages()[0]
	if _, err := other.Press(t.Context(), private, "a"); err == nil || errors.Is(err, ErrNoAnswer) || len(other.Messages()) != 1 {
		t.Errorf("pressing another's private message gave %v", err)
	}
	wantIn(t, r.press(private).event, `"flags":64`)
}

func TestFollowUps(t *testing.T) {
	r := newGame(t, Options{})
	in := r.command("play")
	in.answer(`{"type":5}`).want(204, 0)
	in.original("DELETE", "").want(204, 0)
	in.original("GET", "").want(404, 10008)
	for range 6 {
		in.followUp(`{"content":"x","flags":64}`).want(200, 0)
	}
	if !in.reply().Message.Private || len(r.player.Messages()) != 6 {
		t.Errorf("got %+v", r.player.Messages())
	}

	r.player.Place = r.GroupDM()
	in = r.command("play")
	in.answer(hello).want(204, 0)
	for range 5 {
		in.followUp(`{"content":"x"}`).want(200, 0)
	}
	in.followUp(`{"content":"x"}`).want(400, 40094)
}

func TestPings(t *testing.T) {
	r := newGame(t, Options{})
	const message = `{"content":"<@1> <@2> <@&3> @everyone","allowed_mentions":%s}`
	in := r.command("play")
	in.answer(hello).want(204, 0)
	id := in.reply().Message.ID
	for allowed, want := range map[string][]string{
		`null`:                           {"<@1>", "<@2>"},
		`{"parse":[]}`:                   nil,
		`{"users":["2"]}`:                {"<@2>"},
		`{"parse":["roles","everyone"]}`: {"<@&3>", "@everyone"},
	} {
		in.original("PATCH", fmt.Sprintf(message, allowed)).want(200, 0)
		if m, _ := r.player.Message(id); !slices.Equal(m.Pings, want) {
			t.Errorf("%s pings %v, want %v", allowed, m.Pings, want)
		}
	}
	r.call("POST", channelPath(r.player.Place), fmt.Sprintf(message, "null")).want(200, 0)
	if got := r.player.Messages()[1].Pings; len(got) != 4 {
		t.Errorf("a post pings %v", got)
	}
}

func TestChannelPosts(t *testing.T) {
	r := newGame(t, Options{})
	place := r.player.Place
	const recap = `{"content":"recap","nonce":"day 1","enforce_nonce":true}`
	first := r.call("POST", channelPath(place), recap).want(200, 0)
	r.call("POST", channelPath(place), recap).want(200, 0, first.body)
	r.advance(time.Hour)
	r.call("POST", channelPath(place), recap).want(200, 0)
	if got := r.player.Messages(); len(got) != 2 {
		t.Errorf("a nonce should hold for minutes only, got %+v", got)
	}
	denied := r.AddChannel(place)
	r.DenyChannel(denied)
	r.call("POST", channelPath(denied), recap).want(403, 50013)
	r.call("POST", channelPath(r.AddForeignGuild()), recap).want(403, 50001)
	r.call("POST", channelPath(Place{Channel: 7}), recap).want(404, 10003)
	r.RemoveBot(place)
	r.call("POST", channelPath(place), recap).want(403, 50001)
	r.wantRefusals(0)
}

func TestRESTFaults(t *testing.T) {
	r := newGame(t, Options{})
	for _, c := range []struct {
		fault        Fault
		status, code int
		body         string
	}{
		{Fault{Status: 429, RetryAfter: 1500 * time.Millisecond}, 429, 0, `"retry_after":1.5`},
		{Fault{Status: 429, RetryAfter: 1500 * time.Millisecond, NotJSON: true}, 429, 0, "<html>"},
		{Fault{Status: 500}, 500, 0, ""},
		{Fault{Status: 502, AfterEffect: true}, 502, 0, ""},
		{Fault{Drop: true}, 0, 0, "!deadline"},
		{Fault{Drop: true, AfterEffect: true}, 0, 0, "!deadline"},
		{Fault{Hang: true}, 0, 0, "deadline"},
		{Fault{Delay: time.Hour}, 0, 0, "deadline"},
		{Fault{DenyAttachments: true}, 403, 50013, ""},
	} {
		in := r.command("play")
		r.SetFault(func(req Request) Fault {
			if req.Route != RouteCallback || req.Files != 1 {
				return Fault{}
			}
			return c.fault
		})
		patience := 10 * time.Second
		if c.body == "deadline" {
			patience = 100 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		res := r.send(r.request("POST", in.callbackPath(), hello, png).WithContext(ctx)).want(c.status, c.code, c.body)
		cancel()
		if c.status == 429 && res.header.Get("Retry-After") != "2" {
			t.Errorf("%+v: headers %v", c.fault, res.header)
		}
		if c.fault.AfterEffect {
			in.answer(hello).want(400, 40060)
		} else {
			in.answer(hello).want(204, 0)
		}
		in.reply()
	}
	r.wantRefusals(0)
}

func TestMemoryIsBounded(t *testing.T) {
	messages, interactions := newMessageStore(), interactionStore{byToken: map[string]*interaction{}}
	for id := range ID(maxMessages + 100) {
		messages.put(post{Message: Message{ID: 1}}) // a game that is still being played
		messages.put(post{Message: Message{ID: id}})
		in := &interaction{token: id.String(), done: make(chan struct{})}
		interactions.byToken[in.token] = in
		interactions.finish(in, Message{}, nil)
	}
	if seen := messages.seenBy(0, 0); len(seen) != maxMessages || seen[0].ID != 1 || len(interactions.byToken) != maxFinished {
		t.Errorf("kept %d messages from id %d, and %d interactions", len(seen), seen[0].ID, len(interactions.byToken))
	}
}

// BenchmarkPress includes the cost of the hand-played bot.
func BenchmarkPress(b *testing.B) {
	r := newGame(b, Options{SizesOnly: true})
	board, picture := r.board(), png+text(35_000)
	update := `{"type":7,"data":{"content":"moved","allowed_mentions":{"parse":[]},"attachments":[{"id":"0"}],"components":[` +
		times(4, row(button("a#"), button("b#"), button("c#"), button("d#"))) + `]}}`
	b.ReportAllocs()
	for b.Loop() {
		in := r.press(board)
		in.answer(update, picture).want(204, 0)
		in.reply()
	}
}
