package discordtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

const maxRefusals = 1000

// A Refusal is a request or gateway frame that was turned down for the bot's
// own fault.
type Refusal struct {
	Request string // method and route, or "gateway"; never holds a token
	Status  int    // HTTP status; 0 on the gateway
	Code    int    // JSON error code, or the gateway's close code or opcode
	Reason  string
}

func (r Refusal) String() string {
	return fmt.Sprintf("%s: %s (status %d, code %d)", r.Request, r.Reason, r.Status, r.Code)
}

// Refusals lists the first thousand refusals. It leaves out what the bot could
// not have avoided: injected faults, late or second answers to an interaction
// that met a fault, rate limits, and writes to channels and messages that have
// gone or that it cannot reach.
func (s *Server) Refusals() []Refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refusals)
}

// record notes a refusal. The caller holds s.mu.
func (s *Server) record(r Refusal) {
	if len(s.refusals) < maxRefusals {
		s.refusals = append(s.refusals, r)
	}
}

// Discord's JSON error codes.
const (
	codeUnknownChannel      = 10003
	codeUnknownMessage      = 10008
	codeUnknownWebhook      = 10015
	codeUnknownInteraction  = 10062
	codeTooManyAttachments  = 30015
	codeTooManyOldEdits     = 30046
	codeRequestTooLarge     = 40005
	codeAlreadyAcknowledged = 40060
	codeTooManyFollowUps    = 40094
	codeBlockedByCloudflare = 40333
	codeMissingAccess       = 50001
	codeEmptyMessage        = 50006
	codeMissingPermissions  = 50013
	codeInvalidWebhookToken = 50027
	codeThreadArchived      = 50083
	codeInvalidForm         = 50035
	codeFileTooLarge        = 50045
	codeInvalidJSON         = 50109
	codeEntryPointRemoved   = 50240
)

// A rejection is an error response.
type rejection struct {
	status  int
	code    int
	reason  string
	field   string // dotted path into the body, for codeInvalidForm
	excused bool   // not the bot's fault

	retryAfter time.Duration // of a 429
	global     bool
}

func reject(status, code int, reason string) *rejection {
	return &rejection{status: status, code: code, reason: reason}
}

func (r *rejection) excusedIf(excused bool) *rejection {
	r.excused = excused
	return r
}

func invalid(field, format string, args ...any) *rejection {
	return &rejection{status: http.StatusBadRequest, code: codeInvalidForm, field: field, reason: fmt.Sprintf(format, args...)}
}

func unsupported(field string) *rejection {
	return invalid(field, "not supported by the stand-in")
}

// under puts the rejected field, if there is one, below a parent.
func (r *rejection) under(parent string) *rejection {
	if r != nil && r.code == codeInvalidForm {
		r.field = strings.TrimSuffix(parent+"."+r.field, ".")
	}
	return r
}

func (r *rejection) String() string {
	if r.field == "" {
		return r.reason
	}
	return r.field + ": " + r.reason
}

// An object is JSON that is built rarely or has no fixed shape.
type object map[string]any

// body is Discord's error object, whose "errors" mirror the path to the field.
func (r *rejection) body() object {
	if r.status == http.StatusTooManyRequests {
		return object{"code": r.code, "message": r.reason, "retry_after": wholeMillis(r.retryAfter), "global": r.global}
	}
	if r.code != codeInvalidForm {
		return object{"code": r.code, "message": r.reason}
	}
	tree := object{"_errors": []object{{"code": "INVALID", "message": r.reason}}}
	for _, key := range slices.Backward(strings.Split(r.field, ".")) {
		if key != "" {
			tree = object{key: tree}
		}
	}
	return object{"code": r.code, "message": "Invalid Form Body", "errors": tree}
}

// length counts UTF-16 units, the stricter reading of Discord's "characters".
func length(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

func checkLength(field, text string, least, most int) *rejection {
	return checkCount(field, length(text), least, most)
}

func checkCount(field string, n, least, most int) *rejection {
	if n < least || n > most {
		return invalid(field, "must be between %d and %d in length, not %d", least, most, n)
	}
	return nil
}

// A set finds repeats among values that must be unique.
type set map[string]bool

func (seen set) checkUnique(field, value string) *rejection {
	if seen[value] {
		return invalid(field, "%q is used twice", value)
	}
	seen[value] = true
	return nil
}

// checkEach returns the first rejection in a list, under its index.
func checkEach[T any](items []T, check func(T) *rejection) *rejection {
	for i, item := range items {
		if bad := check(item); bad != nil {
			return bad.under(fmt.Sprint(i))
		}
	}
	return nil
}
