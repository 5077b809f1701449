// Package openapi checks the stand-in's requests against Discord's published
// OpenAPI file. It is a package apart so that only tests link a schema library.
package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"solitaire/bot/discordtest"
)

// FromEnv returns a validator for the file that DISCORD_OPENAPI names, or nil
// if that is unset. The file is read once. If it cannot be read, the validator
// refuses every request and says why.
func FromEnv() discordtest.Validator { return fromEnv() }

var fromEnv = sync.OnceValue(func() discordtest.Validator {
	path := os.Getenv("DISCORD_OPENAPI")
	if path == "" {
		return nil
	}
	validate, err := Load(path)
	if err != nil {
		return func(string, discordtest.Route, []byte) error { return fmt.Errorf("DISCORD_OPENAPI: %w", err) }
	}
	return validate
})

// Load returns a validator for an OpenAPI file.
func Load(path string) (discordtest.Validator, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	s := &spec{compiler: jsonschema.NewCompiler()}
	s.compiler.DefaultDraft(jsonschema.Draft2020)
	return s.validate, s.compiler.AddResource(resource, document)
}

const resource = "urn:discord:openapi"

type spec struct {
	mu       sync.Mutex
	compiler *jsonschema.Compiler // remembers what it has compiled
}

func (s *spec) validate(method string, route discordtest.Route, body []byte) error {
	pointer := "/paths/" + url.PathEscape(strings.ReplaceAll(string(route), "/", "~1")) + "/" + strings.ToLower(method)
	if body == nil {
		_, err := s.schema(pointer) // only the operation's existence can be checked
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return err
	}
	pointer += "/requestBody/content/application~1json/schema"
	switch route {
	case discordtest.RouteCommands:
		permissionsToNumbers(value)
	case discordtest.RouteCallback:
		if name := callbackSchema(value); name != "" {
			pointer = "/components/schemas/" + name
		}
	}
	schema, err := s.schema(pointer)
	if err != nil {
		return err
	}
	err = schema.Validate(value)
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return fmt.Errorf("breaks the OpenAPI schema: %w", deepest(failure))
	}
	return err
}

func (s *spec) schema(pointer string) (*jsonschema.Schema, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.compiler.Compile(resource + "#" + pointer)
}

// callbackSchema picks one schema out of the route's union, which is quicker
// and gives a clearer error.
func callbackSchema(body any) string {
	fields, _ := body.(map[string]any)
	switch fields["type"] {
	case json.Number("4"), json.Number("5"):
		return "CreateMessageInteractionCallbackRequest"
	case json.Number("6"), json.Number("7"):
		return "UpdateMessageInteractionCallbackRequest"
	}
	return ""
}

// permissionsToNumbers mends the one conflict that matters between the file,
// which wants an integer, and Discord's documentation, which wants a string
// and has the last word.
func permissionsToNumbers(body any) {
	commands, _ := body.([]any)
	for _, command := range commands {
		fields, _ := command.(map[string]any)
		if bits, ok := fields["default_member_permissions"].(string); ok && json.Valid([]byte(bits)) {
			fields["default_member_permissions"] = json.Number(bits)
		}
	}
}

// deepest finds the likeliest cause among the hundreds that a failed union
// lists: the first of those that lie furthest into the request.
func deepest(failure *jsonschema.ValidationError) *jsonschema.ValidationError {
	best := failure
	for i, cause := range failure.Causes {
		if leaf := deepest(cause); i == 0 || len(leaf.InstanceLocation) > len(best.InstanceLocation) {
			best = leaf
		}
	}
	return best
}
