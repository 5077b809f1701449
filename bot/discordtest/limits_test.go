package discordtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

func rows(list string) string { return `{"components":[` + list + `]}` }

func menu(fields, options string) string {
	return row(`{"type":3,"custom_id":"m",` + fields + `"options":[` + options + `]}`)
}

const plainOption = `{"label":"l","value":"v#"}`

// wantInvalid checks that the last refusal is a 50035 that names the field.
func (r *rig) wantInvalid(res response, field string) {
	r.t.Helper()
	res.want(400, codeInvalidForm, `"_errors"`)
	refusals := r.Refusals()
	if got := refusals[len(refusals)-1].Reason; !strings.HasPrefix(got, field) {
		r.t.Errorf("refused for %q, want %q", got, field)
	}
}

func TestMessagesAtTheLimitsAreAccepted(t *testing.T) {
	r := newGame(t, Options{})
	long := fmt.Sprintf(`{"type":2,"style":4,"label":%q,"custom_id":"%s@#","emoji":{"name":"💡"}}`, text(80), text(98))
	var full []string
	for i := range 4 {
		full = append(full, row(strings.ReplaceAll(times(5, long), "@", fmt.Sprint(i))))
	}
	full = append(full, menu(`"placeholder":"`+text(150)+`",`, times(25, plainOption)))
	in := r.command("play")
	in.answer(fmt.Sprintf(`{"type":4,"data":{"content":%q,"embeds":[],"components":[%s],"attachments":[%s]}}`,
		strings.Repeat("🃏", 1000), strings.Join(full, ","), times(10, `{"id":"#","description":"`+text(1024)+`"}`),
	), slices.Repeat([]string{png}, 10)...).want(204, 0)

	m := in.reply().Message
	shown, _ := m.Menu()
	first, _ := m.Button(text(80))
	if len(m.Buttons()) != 20 || len(shown.Options) != 25 || len(m.Attachments) != 10 || first.Style != Danger || first.Emoji != "💡" {
		t.Errorf("shown as %+v", m)
	}
	r.wantRefusals(0)
}

func TestBadMessagesAreRefusedOnEveryRoute(t *testing.T) {
	const first = "components.0.components.0"
	withButton := func(fields string) string { return rows(row(`{"type":2,` + fields + `}`)) }
	r := newGame(t, Options{})
	answered := r.command("play")
	answered.answer(`{"type":4,"data":{"content":"x"}}`).want(204, 0)
	for _, c := range []struct{ field, message string }{
		{"content", `{"content":"` + text(2001) + `"}`},
		{"content", `{"content":"` + strings.Repeat("🃏", 1000) + `x"}`},
		{"embeds", `{"embeds":[{"title":"t"}]}`},
		{"flags", `{"content":"x","flags":32768}`},
		{"components:", rows(times(6, row(button("#"))))},
		{"components.0.type", rows(button("a"))},
		{"components.0.components:", rows(row())},
		{"components.0.components:", rows(row(times(6, button("#"))))},
		{"components.1.components.0.custom_id", rows(times(2, row(button("a"))))},
		{first + ".custom_id", rows(row(button("")))},
		{first + ".custom_id", rows(row(button(text(101))))},
		{first + ".custom_id", withButton(`"style":5,"label":"l","url":"https://example.org","custom_id":"a"`)},
		{first + ".url", withButton(`"style":5,"label":"l","url":"javascript:alert(1)"`)},
		{first + ".url", withButton(`"style":5,"label":"l","url":"https://example.org/` + text(500) + `"`)},
		{first + ".style", withButton(`"label":"l","custom_id":"a"`)},
		{first + ".label", withButton(`"style":1,"custom_id":"a"`)},
		{first + ".label", withButton(`"style":1,"custom_id":"a","label":"` + text(81) + `"`)},
		{first + ".emoji", withButton(`"style":1,"custom_id":"a","emoji":{}`)},
		{first + ".emoji", withButton(`"style":1,"custom_id":"a","emoji":{"name":"🂡"}`)},
		{first + ".type", rows(row(`{"type":4,"custom_id":"a"}`))},
		{"components.0.components.1:", rows(row(button("a"), `{"type":3,"custom_id":"m","options":[`+plainOption+`]}`))},
		{first + ".options:", rows(menu("", ""))},
		{first + ".options:", rows(menu("", times(26, plainOption)))},
		{first + ".options:", rows(menu("", times(2, `{"label":"l","value":"#","default":true}`)))},
		{first + ".options.1.value", rows(menu("", plainOption+","+plainOption))},
		{first + ".options.0.value", rows(menu("", `{"label":"l","value":"`+text(101)+`"}`))},
		{first + ".options.0.label", rows(menu("", `{"label":"","value":"v"}`))},
		{first + ".options.0.description", rows(menu("", `{"label":"l","value":"v","description":"`+text(101)+`"}`))},
		{first + ".placeholder", rows(menu(`"placeholder":"`+text(151)+`",`, plainOption))},
		{first + ".max_values", rows(menu(`"max_values":2,`, plainOption))},
		{first + ".min_values", rows(menu(`"min_values":2,`, plainOption))},
		{"allowed_mentions.parse", `{"content":"x","allowed_mentions":{"parse":["users"],"users":["1"]}}`},
		{"allowed_mentions.parse.0", `{"content":"x","allowed_mentions":{"parse":["all"]}}`},
		{"allowed_mentions.users", `{"content":"x","allowed_mentions":{"users":[` + times(101, `"#"`) + `]}}`},
		{"attachments:", `{"content":"x","attachments":[{"id":"0"}]}`},
		{"attachments.0.id", `{"attachments":[{"filename":"a.png"}]}`},
		{"attachments.0.filename", `{"attachments":[{"id":"0","filename":""}]}`},
		{"attachments.0.description", `{"attachments":[{"id":"0","description":"` + text(1025) + `"}]}`},
	} {
		r.wantInvalid(r.command("play").answer(`{"type":4,"data":`+c.message+`}`), "data."+c.field)
		r.wantInvalid(answered.original("PATCH", c.message), c.field)
		r.wantInvalid(answered.followUp(c.message), c.field)
		r.wantInvalid(r.call("POST", channelPath(r.player.Place), c.message), c.field)
	}
	if seen := r.player.Messages(); len(seen) != 1 || seen[0].Edits != 0 {
		t.Errorf("refused requests left %+v", seen)
	}
}

func channelPath(p Place) string { return fmt.Sprintf("/channels/%d/messages", p.Channel) }

func TestBadRequestsAreRefused(t *testing.T) {
	r := newGame(t, Options{})
	path := channelPath(r.player.Place)
	withHeader := func(name, value string) *http.Request {
		req := r.request("POST", path, `{"content":"x"}`)
		req.Header.Set(name, value)
		return req
	}
	big := pngSignature + text(9<<20)
	cases := []struct {
		req          *http.Request
		status, code int
	}{
		{withHeader("Authorization", "Bot wrong"), 401, 0},
		{withHeader("Authorization", r.Token()), 401, 0},
		{withHeader("User-Agent", "Go-http-client/1.1"), 403, 40333},
		{withHeader("Content-Type", "text/plain"), 400, 50035},
		{r.request("POST", path, `{"content":`), 400, 50109},
		{r.request("POST", path, "{\"content\":\"\xff\"}"), 400, 50109},
		{r.request("POST", path, `{"content":7}`), 400, 50035},
		{r.request("POST", path, `{"content":" "}`), 400, 50006},
		{r.request("POST", path, `{"content":"x","flags":64}`), 400, 50035},
		{r.request("POST", path, `{"content":"x","nonce":"`+text(26)+`"}`), 400, 50035},
		{r.request("POST", path, `{}`, "not a picture"), 400, 50035},
		{r.request("POST", path, `{"attachments":[]}`, png), 400, 50035},
		{r.request("POST", path, `{}`, slices.Repeat([]string{png}, 11)...), 400, 30015},
		{r.request("POST", path, `{}`, pngSignature+text(10<<20)), 400, 50045},
		{r.request("POST", path, `{}`, big, big, big[:7<<20]), 413, 40005},
		{r.request("PUT", "/applications/1/commands", `[]`), 403, 50001},
		{r.request("POST", "/interactions/1/unknown/callback", `{"type":5}`), 404, 10062},
		{r.request("POST", "/webhooks/1/unknown", `{"content":"x"}`), 401, 50027},
		{r.request("GET", "/nowhere/"+newToken(), ""), 404, 0},
	}
	for _, c := range cases {
		r.send(c.req).want(c.status, c.code)
	}
	r.wantRefusals(len(cases))
	wantIn(t, fmt.Sprint(r.Refusals()), "!"+tokenPrefix)
}

func TestBadCommandsAreRefused(t *testing.T) {
	r := newRig(t, Options{NoRateLimits: true})
	command := func(fields string) string { return `{"name":"c","description":"d",` + fields + `}` }
	options := func(list string) string { return command(`"options":[` + list + `]`) }
	option := func(kind int, fields string) string {
		return fmt.Sprintf(`{"type":%d,"name":"o%[1]d#","description":"d"%s}`, kind, fields)
	}
	one := func(kind int, fields string) string { return times(1, option(kind, fields)) }
	choices := func(list string) string { return `,"choices":[` + list + `]` }
	for _, c := range []struct{ field, commands string }{
		{"must be between 0 and 100", times(101, `{"name":"c#","description":"d"}`)},
		{"0.name", `{"name":"Play","description":"d"}`},
		{"0.name", `{"name":"new deal","description":"d"}`},
		{"0.name", `{"name":"` + text(33) + `","description":"d"}`},
		{"1.name", times(2, `{"name":"c","description":"d"}`)},
		{"0.description", `{"name":"c"}`},
		{"0.description", `{"name":"c","description":"` + text(101) + `"}`},
		{"0.type", command(`"type":2`)},
		{"0.contexts.0", command(`"contexts":[3]`)},
		{"0.contexts.1", command(`"contexts":[0,0]`)},
		{"0.integration_types", command(`"integration_types":[]`)},
		{"0.options:", options(times(26, option(3, "")))},
		{"0.options.1.name", options(times(2, one(3, "")))},
		{"0.options.1.required", options(one(3, "") + "," + one(4, `,"required":true`))},
		{"0.options.1.type", options(one(1, "") + "," + one(3, ""))},
		{"0.options.0.options.0.type", options(one(1, `,"options":[`+one(1, "")+`]`))},
		{"0.options.0.options.0.type", options(one(2, `,"options":[`+one(3, "")+`]`))},
		{"0.options.0.options:", options(one(3, `,"options":[`+one(3, "")+`]`))},
		{"0.options.0.choices:", options(one(3, choices(times(26, `{"name":"n","value":"#"}`))))},
		{"0.options.0.choices:", options(one(5, `,"autocomplete":true`))},
		{"0.options.0.choices.0.value", options(one(3, choices(`{"name":"n","value":1}`)))},
		{"0.options.0.choices.0.value", options(one(4, choices(`{"name":"n","value":9007199254740992}`)))},
		{"0.options.0.choices.0.name", options(one(3, choices(`{"name":"`+text(101)+`","value":"v"}`)))},
		{"0.options.0.autocomplete", options(one(3, `,"autocomplete":true`+choices(`{"name":"n","value":"v"}`)))},
		{"0.options.0.min_value", options(one(4, `,"max_value":18446744073709551615`))},
		{"0.options.0.max_length", options(one(3, `,"max_length":6001`))},
		{"0: has", options(times(4, option(3, choices(times(25, `{"name":"`+text(100)+`","value":"#"}`)))))},
	} {
		r.wantInvalid(r.call("PUT", commandsPath, "["+c.commands+"]"), c.field)
	}
	if got := r.Commands(); len(got) != 0 {
		t.Errorf("registered %v", got)
	}
}
