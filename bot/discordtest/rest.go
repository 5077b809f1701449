package discordtest

import (
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

// A Route is a REST path below /api/vN, spelt as in Discord's OpenAPI file.
type Route string

// The routes that the stand-in serves.
const (
	RouteGateway         Route = "/gateway"
	RouteGatewayBot      Route = "/gateway/bot"
	RouteCommands        Route = "/applications/{application_id}/commands"
	RouteChannelMessages Route = "/channels/{channel_id}/messages"
	RouteChannelMessage  Route = "/channels/{channel_id}/messages/{message_id}"
	RouteApplication     Route = "/applications/@me"
	RouteGuilds          Route = "/users/@me/guilds"
	RouteCallback        Route = "/interactions/{interaction_id}/{interaction_token}/callback"
	RouteFollowUp        Route = "/webhooks/{webhook_id}/{webhook_token}"
	RouteOriginal        Route = "/webhooks/{webhook_id}/{webhook_token}/messages/@original"
	RouteWebhookMessage  Route = "/webhooks/{webhook_id}/{webhook_token}/messages/{message_id}"
)

// An endpoint's handler returns what to send as JSON, or nil for 204.
type endpoint struct {
	method   string
	route    Route
	botToken bool
	limit    limit // the zero value is none
	handle   func(*request) (any, *rejection)
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for _, e := range []endpoint{
		{http.MethodGet, RouteGateway, false, limit{}, s.getGateway},
		{http.MethodGet, RouteGatewayBot, true, limit{}, s.getGatewayBot},
		{http.MethodGet, RouteApplication, true, limit{}, s.getApplication},
		{http.MethodGet, RouteGuilds, true, guildsLimit(), s.getGuilds},
		{http.MethodGet, RouteCommands, true, limit{}, s.getCommands},
		{http.MethodPut, RouteCommands, true, registerLimit(), s.putCommands},
		{http.MethodPost, RouteChannelMessages, true, channelLimit(), s.postMessage},
		{http.MethodPatch, RouteChannelMessage, true, channelLimit(), s.editMessage},
		{http.MethodPost, RouteCallback, false, limit{}, s.callback},
		{http.MethodPost, RouteFollowUp, false, webhookLimit(), s.followUp},
		{http.MethodGet, RouteOriginal, false, webhookLimit(), s.getOriginal},
		{http.MethodPatch, RouteOriginal, false, webhookLimit(), s.editOriginal},
		{http.MethodDelete, RouteOriginal, false, webhookLimit(), s.deleteOriginal},
		{http.MethodPatch, RouteWebhookMessage, false, webhookLimit(), s.editFollowUp},
	} {
		for _, version := range []string{"9", "10"} {
			mux.HandleFunc(e.method+" /api/v"+version+string(e.route), func(w http.ResponseWriter, r *http.Request) {
				s.serve(w, r, e)
			})
		}
	}
	for _, path := range []string{connectPath, resumePath} {
		mux.HandleFunc("GET "+path, s.serveGateway)
		mux.HandleFunc("GET "+path+"/{$}", s.serveGateway)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		name := r.Method + " " + tokenPattern().ReplaceAllString(r.URL.Path, "{token}")
		s.refuse(w, name, reject(http.StatusNotFound, 0, "404: Not Found"))
	})
	return mux
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, e endpoint) {
	name := e.method + " " + string(e.route)
	s.setDate(w, 0)
	req, bad := s.admit(r, e)
	if bad == nil {
		bad = s.ration(w.Header(), req, e)
	}
	if bad != nil {
		s.refuse(w, name, bad)
		return
	}
	fault := s.faultFor(req, e.route)
	if fault.DateOffset != 0 {
		s.setDate(w, fault.DateOffset)
	}
	wanted := r.Context()
	if fault.Linger {
		wanted = s.ctx
	}
	if !s.delay(wanted, fault.Delay) {
		return
	}
	if fault.DenyAttachments && len(req.files) > 0 {
		s.refuse(w, name, reject(http.StatusForbidden, codeMissingPermissions, "Missing Permissions").excusedIf(true))
		return
	}
	if fault.replacesAnswer() && !fault.AfterEffect {
		s.inject(w, r, fault)
		return
	}
	answer, bad := e.handle(req)
	switch {
	case bad != nil:
		s.refuse(w, name, bad)
	case fault.replacesAnswer():
		s.inject(w, r, fault)
	case answer == nil:
		w.WriteHeader(http.StatusNoContent)
	default:
		writeJSON(w, http.StatusOK, answer)
	}
}

func (s *Server) setDate(w http.ResponseWriter, offset time.Duration) {
	w.Header().Set("Date", s.opts.Now().Add(offset).UTC().Format(http.TimeFormat))
}

// admit makes the checks that all routes share, and reads the body.
func (s *Server) admit(r *http.Request, e endpoint) (*request, *rejection) {
	if !isBotAgent(r.UserAgent()) {
		return nil, reject(http.StatusForbidden, codeBlockedByCloudflare, `User-Agent must look like "DiscordBot (url, version)"`)
	}
	if revoked := s.revoked.Load(); e.botToken && (revoked || r.Header.Get("Authorization") != "Bot "+s.opts.Token) {
		return nil, reject(http.StatusUnauthorized, 0, "401: Unauthorized").excusedIf(revoked)
	}
	req, bad := readRequest(r, s.opts.SizesOnly)
	if bad != nil {
		return nil, bad
	}
	if s.opts.Validator != nil {
		if err := s.opts.Validator(e.method, e.route, req.json); err != nil {
			return nil, invalid("", "%v", err)
		}
	}
	return req, nil
}

func isBotAgent(agent string) bool {
	rest, named := strings.CutPrefix(agent, "DiscordBot (")
	details, _, closed := strings.Cut(rest, ")")
	url, version, _ := strings.Cut(details, ",")
	return named && closed && url != "" && strings.TrimSpace(version) != ""
}

func (s *Server) refuse(w http.ResponseWriter, request string, bad *rejection) {
	if !bad.excused {
		s.mu.Lock()
		s.record(Refusal{Request: request, Status: bad.status, Code: bad.code, Reason: bad.String()})
		s.mu.Unlock()
	}
	s.countStatus(bad.status)
	if bad.status == http.StatusTooManyRequests {
		bad.setRateLimitHeaders(w.Header())
	}
	writeJSON(w, bad.status, bad.body())
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the bot has hung up
}
