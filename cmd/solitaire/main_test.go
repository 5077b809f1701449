package main

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type ran struct {
	code           int
	stdout, stderr string
}

func runWith(env map[string]string, args ...string) ran {
	var stdout, stderr strings.Builder
	code := run(context.Background(), args, console{&stdout, &stderr, func(key string) string { return env[key] }})
	return ran{code, stdout.String(), stderr.String()}
}

func TestMistakesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"check --config none.yaml": "none.yaml",
		"check --database no/x.db": "does not exist",
		"":                         "discord.com/developers/applications",
	} {
		if got := runWith(nil, strings.Fields(line)...); got.code == 0 || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: got %+v, want %q", line, got, want)
		}
	}
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}
