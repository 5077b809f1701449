package rest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"
)

// Error codes that discordgo does not name.
const (
	codeCloudflare     = 40333
	codeFileTooLarge   = 50045
	codeUploadsLimited = 400001
)

// Failure is a request that Discord refused, or that got no reply. Unlike
// discordgo's errors it keeps neither the request nor its URL, which hold tokens.
type Failure struct {
	Status     int // 0 if there was no reply
	Code       int // Discord's own error code
	RetryAfter time.Duration

	text     string
	global   bool // the limit is not the route's
	foreign  bool // the reply came from something in front of Discord
	withheld bool // the request was never sent
}

func readFailure(resp *http.Response) *Failure {
	var body struct {
		discordgo.APIErrorMessage
		Errors     json.RawMessage `json:"errors"`
		RetryAfter float64         `json:"retry_after"`
		Global     bool            `json:"global"`
	}
	// Proxies answer in HTML; the status and headers are then all there is.
	foreign := json.NewDecoder(io.LimitReader(resp.Body, 1<<16)).Decode(&body) != nil
	return &Failure{
		Status:     resp.StatusCode,
		Code:       body.Code,
		RetryAfter: cmp.Or(time.Duration(body.RetryAfter*float64(time.Second)), seconds(resp.Header.Get("Retry-After"))),
		text:       strings.TrimSpace(cmp.Or(body.Message, http.StatusText(resp.StatusCode)) + " " + string(body.Errors)),
		global:     body.Global,
		foreign:    foreign || body.Code == codeCloudflare,
	}
}

// seconds reads a header's number of seconds, and gives 0 for anything else.
func seconds(text string) time.Duration {
	n, _ := strconv.ParseFloat(text, 64)
	return time.Duration(n * float64(time.Second))
}

func (f *Failure) Error() string {
	const longest = 600
	switch {
	case f.withheld:
		return fmt.Sprintf("rate limited for another %v", f.RetryAfter.Round(time.Millisecond))
	case f.Status == 0:
		return fmt.Sprintf("no reply from Discord: %.*s", longest, f.text)
	}
	return fmt.Sprintf("HTTP %d, code %d: %.*s", f.Status, f.Code, longest, f.text)
}

// FailureOf finds the Failure in err. If there is none it gives the nil
// *Failure, which answers no to each question below.
func FailureOf(err error) *Failure {
	f, _ := errors.AsType[*Failure](err)
	return f
}

// HasStatus reports whether the reply had this HTTP status.
func (f *Failure) HasStatus(status int) bool { return f != nil && f.Status == status }

// HasCode reports whether the reply had this error code.
func (f *Failure) HasCode(code int) bool { return f != nil && f.Code == code }

// Transient reports whether the same request may succeed later.
func (f *Failure) Transient() bool {
	return f.Unsure() || f.HasStatus(http.StatusTooManyRequests) || f.HasStatus(http.StatusForbidden) && f.foreign
}

// IsPermanent reports whether Discord itself rejected the request, and will again.
func (f *Failure) IsPermanent() bool { return f != nil && !f.Transient() && !f.foreign }

// Unsure reports whether Discord may have carried out the request all the same.
func (f *Failure) Unsure() bool {
	return f != nil && (f.Status == 0 || f.Status == http.StatusRequestTimeout || f.Status >= http.StatusInternalServerError)
}

// AlreadyAnswered reports whether an interaction had had its first response.
func (f *Failure) AlreadyAnswered() bool {
	return f.HasCode(discordgo.ErrCodeInteractionHasAlreadyBeenAcknowledged)
}

// Expired reports, of an interaction's request, that there is nothing left to answer.
func (f *Failure) Expired() bool {
	return f.HasStatus(http.StatusUnauthorized) || f.HasStatus(http.StatusNotFound)
}

// BlamesChannel reports whether access, a permission or the channel itself is missing.
func (f *Failure) BlamesChannel() bool {
	return f.HasCode(discordgo.ErrCodeMissingAccess) || f.HasCode(discordgo.ErrCodeMissingPermissions) ||
		f.HasCode(discordgo.ErrCodeUnknownChannel)
}

// BlamesFile reports whether the message may be accepted without its attachment.
func (f *Failure) BlamesFile() bool {
	if f == nil {
		return false
	}
	switch f.Code {
	case discordgo.ErrCodeMissingPermissions, discordgo.ErrCodeRequestEntityTooLarge,
		discordgo.ErrCodeExplicitContentCannotBeSentToTheDesiredRecipients, codeFileTooLarge, codeUploadsLimited:
		return true
	case discordgo.ErrCodeInvalidFormBody:
		return strings.Contains(f.text, `"attachments"`) || strings.Contains(f.text, `"files`)
	}
	return f.Status == http.StatusRequestEntityTooLarge
}
