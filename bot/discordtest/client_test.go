package discordtest

import (
	"context"
	"fmt"
	"testing"
	"time"
)

func TestInteractionsDescribeTheirPlace(t *testing.T) {
	r := newGame(t, Options{})
	user, home, left := r.player.User, r.player.Place, r.AddGuild()
	r.RemoveBot(left)
	owners := func(kind int, id ID) string {
		return fmt.Sprintf(`"authorizing_integration_owners":{"%d":"%d"}`, kind, id)
	}
	for place, want := range map[Place][]string{
		home:                {`"context":0`, `"member":{"user"`, `"guild_id"`, owners(0, home.Guild)},
		r.AddForeignGuild(): {`"context":0`, `"member":{"user"`, `"guild_id"`, owners(1, user.ID)},
		left:                {`"context":0`, owners(1, user.ID)},
		r.DM(user):          {`"context":1`, `"user":{`, `!"member"`, `!"guild_id"`, owners(0, 0)},
		r.GroupDM():         {`"context":2`, `"user":{`, `!"member"`, `!"guild_id"`, owners(1, user.ID)},
	} {
		r.player = r.Client(user, place)
		in := r.command("play")
		wantIn(t, in.event, want...)
		if created := time.UnixMilli(int64(in.ID>>22) + 1420070400000); !created.Equal(r.opts.Now()) || len(in.Token) != 200 {
			t.Errorf("id of %v, token %q", created, in.Token)
		}
	}
}

func TestOptionsAreTypedAndResolved(t *testing.T) {
	r := newGame(t, Options{})
	id, channel := r.player.User.ID.String(), r.player.Place.Channel.String()
	wantIn(t, r.command("play", Option{"game", "Assembly"}, Option{"deal", "617"}, Option{"private", "true"}, Option{"player", id}).event,
		`"value":"assembly"`, `"value":617`, `"value":true`, `"users":{"`+id+`":{"id"`, `"members":{"`+id+`":{"nick"`)
	r.player.Permissions = ManageGuild
	wantIn(t, r.command("server recap", Option{"channel", channel}).event,
		`"options":[{"name":"recap","type":1,"options":[{"name":"channel","type":7,"value":"`+channel+`"}]}]`, `"channels":{"`+channel)
	r.player.Permissions, r.player.IgnoreCommandPermissions = 0, true
	wantIn(t, r.command("server recap").event, `"name":"recap"`)

	board := r.board()
	picked := r.begin(func(ctx context.Context) (Reply, error) { return r.player.Select(ctx, board, "m", "v") })
	wantIn(t, picked.event, `"data":{"custom_id":"m","component_type":3,"values":["v"]}`, `"content":"board"`)
}

func TestAClientSendsOnlyWhatDiscordsWould(t *testing.T) {
	r := newGame(t, Options{})
	user := r.player.User
	admin := r.Client(user, r.player.Place)
	admin.Permissions = ManageGuild
	for _, c := range []struct {
		client  *Client
		command string
		options []Option
		want    string
	}{
		{r.player, "missing", nil, "not offered"},
		{r.player, "server recap", nil, "not offered"},
		{r.Client(user, r.DM(user)), "server recap", nil, "not offered"},
		{r.Client(user, r.AddForeignGuild()), "move", nil, "not offered"},
		{admin, "server", nil, "needs a subcommand"},
		{admin, "server reset", nil, "no subcommand"},
		{admin, "server recap", []Option{{"channel", r.AddGuild().Channel.String()}}, "channel of this server"},
		{r.player, "move", nil, "needs the option"},
		{r.player, "move", []Option{{"moves", text(6)}}, "1 to 5 characters"},
		{r.player, "play", []Option{{"colour", "red"}}, "no option"},
		{r.player, "play", []Option{{"deal", "1"}, {"deal", "2"}}, "no option"},
		{r.player, "play", []Option{{"deal", "0"}}, "whole number from 1"},
		{r.player, "play", []Option{{"game", "golf"}}, "no choice"},
		{r.player, "play", []Option{{"private", "maybe"}}, "true or false"},
		{r.player, "play", []Option{{"player", "7"}}, "takes a user"},
	} {
		_, err := c.client.Command(t.Context(), c.command, c.options...)
		wantIn(t, fmt.Sprint(err), c.want)
	}
}

func TestCommandsKeepTheirIDs(t *testing.T) {
	r := newGame(t, Options{})
	id := r.Commands()[1].ID
	r.call("PUT", commandsPath, `[{"name":"move","description":"new"}]`).want(200, 0, fmt.Sprintf(`"id":"%d"`, id), `"contexts":[0,1,2]`)
	if got := r.Commands(); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}
