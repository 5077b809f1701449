package discordtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxRequestBytes = 25 << 20
	maxFileBytes    = 10 << 20
	maxFiles        = 10
	pngSignature    = "\x89PNG\r\n\x1a\n"
	gifSignature    = "GIF8"
)

// A request is an HTTP request whose body has been read.
type request struct {
	*http.Request
	json  []byte
	files []Attachment // each ID is the n of its files[n] part
	size  int
}

type countingReader struct {
	io.Reader
	count *int
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	*c.count += n
	return n, err
}

func readRequest(r *http.Request, sizesOnly bool) (*request, *rejection) {
	req := &request{Request: r}
	if r.Method == http.MethodGet || r.Method == http.MethodDelete {
		return req, nil
	}
	body := countingReader{http.MaxBytesReader(nil, r.Body, maxRequestBytes), &req.size}
	var bad *rejection
	switch kind, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind {
	case "application/json":
		bad = req.readJSON(body)
	case "multipart/form-data":
		bad = req.readParts(multipart.NewReader(body, params["boundary"]), sizesOnly)
	default:
		bad = invalid("", "Content-Type must be application/json or multipart/form-data")
	}
	if bad != nil {
		return nil, bad
	}
	// The server notices a hang-up only once the body has been read to its end.
	if _, err := io.Copy(io.Discard, body); err != nil {
		return nil, unreadable(err)
	}
	if !utf8.Valid(req.json) || !json.Valid(req.json) {
		return nil, reject(http.StatusBadRequest, codeInvalidJSON, "The request body contains invalid JSON.")
	}
	return req, nil
}

func (req *request) readJSON(body io.Reader) *rejection {
	var err error
	req.json, err = io.ReadAll(body)
	return unreadable(err)
}

func (req *request) readParts(parts *multipart.Reader, sizesOnly bool) *rejection {
	for {
		part, err := parts.NextPart()
		if err == io.EOF { // a wrapped EOF means that the body was cut short
			return nil
		}
		if err != nil {
			return unreadable(err)
		}
		var bad *rejection
		if part.FormName() == "payload_json" {
			bad = req.readJSON(part)
		} else {
			bad = req.readFile(part, sizesOnly)
		}
		if bad != nil {
			return bad
		}
	}
}

func (req *request) readFile(part *multipart.Part, sizesOnly bool) *rejection {
	field := part.FormName()
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(field, "files["), "]"))
	switch {
	case err != nil || n < 0 || field != "files["+strconv.Itoa(n)+"]":
		return invalid(field, "a part must be named payload_json or files[n]")
	case slices.ContainsFunc(req.files, hasID(ID(n))):
		return invalid(field, "sent twice")
	case len(req.files) == maxFiles:
		return tooManyAttachments()
	}

	var data bytes.Buffer
	keep := int64(maxRequestBytes)
	if sizesOnly {
		keep = int64(len(pngSignature))
	}
	kept, keepErr := data.ReadFrom(io.LimitReader(part, keep))
	skipped, skipErr := io.Copy(io.Discard, part)
	file := Attachment{ID: ID(n), Filename: part.FileName(), Size: int(kept + skipped)}
	switch err := cmp.Or(keepErr, skipErr); {
	case err != nil:
		return unreadable(err)
	case file.Size > maxFileBytes:
		return reject(http.StatusBadRequest, codeFileTooLarge, "File uploaded exceeds the maximum size")
	case path.Ext(file.Filename) == ".png" && !bytes.HasPrefix(data.Bytes(), []byte(pngSignature)):
		return invalid(field, "is named as a PNG but is not one, so no client would show it")
	case path.Ext(file.Filename) == ".gif" && !bytes.HasPrefix(data.Bytes(), []byte(gifSignature)):
		return invalid(field, "is named as a GIF but is not one, so no client would show it")
	}
	if !sizesOnly {
		file.Data = data.Bytes()
	}
	req.files = append(req.files, file)
	return checkLength(field+".filename", file.Filename, 1, 1024)
}

func tooManyAttachments() *rejection {
	return reject(http.StatusBadRequest, codeTooManyAttachments, "Maximum number of attachments in a message reached (10)")
}

// unreadable explains an error in reading a body, if there was one.
func unreadable(err error) *rejection {
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return reject(http.StatusRequestEntityTooLarge, codeRequestTooLarge, "Request entity too large")
	}
	// A bot that is killed in the middle of an upload has broken no rule.
	return invalid("", "unreadable body: %v", err).excusedIf(errors.Is(err, io.ErrUnexpectedEOF))
}

func (req *request) decode(into any) *rejection {
	err := json.Unmarshal(req.json, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalid(wrong.Field, "cannot be a JSON %s", wrong.Value)
	}
	if err != nil {
		return invalid("", "%v", err)
	}
	return nil
}

// id reads an id in the path, and gives 0 for anything else.
func (req *request) id(name string) ID {
	n, _ := strconv.ParseUint(req.PathValue(name), 10, 64)
	return ID(n)
}

// token is the interaction token in the path, if there is one.
func (req *request) token() string {
	return cmp.Or(req.PathValue("interaction_token"), req.PathValue("webhook_token"))
}
