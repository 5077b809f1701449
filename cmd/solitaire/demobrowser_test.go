package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder in which the browser tests leave the README's screenshots")

const lastMessage = ".message:last-child "

func startChromium(t *testing.T) context.Context {
	var program string
	for _, name := range []string{"google-chrome", "chromium-browser", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			program = path
		}
	}
	if program == "" && os.Getenv("CI") == "true" {
		t.Fatal("Chromium is not on the PATH")
	} else if program == "" {
		t.Skip("the demo's browser tests need Chromium on the PATH")
	}
	// chromedp turns Chromium's sandbox off by itself, and only for root.
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))...)
	t.Cleanup(stopAllocator)
	ctx, stop := chromedp.NewContext(ctx)
	t.Cleanup(stop)
	check(chromedp.Do(ctx))
	return ctx
}

// tab is a phone-sized page showing a demo.
type tab struct {
	t        *testing.T
	ctx      context.Context
	address  string
	stopDemo func()
}

// openDemo starts a demo of its own.
func openDemo(t *testing.T, chromium context.Context) tab {
	ctx, stop := context.WithCancel(context.Background())
	var output syncBuffer
	exited := make(chan int)
	go func() {
		exited <- run(ctx, []string{"demo", "--listen", "127.0.0.1:0"}, console{&output, &output, os.Getenv})
	}()
	t.Cleanup(func() {
		if stop(); <-exited != 0 || strings.Count(output.String(), "\n") != 1 {
			t.Error("the demo failed or complained:", output.String())
		}
	})
	address := regexp.MustCompile(`http://\S+`)
	eventually(t, "the demo is serving", func() bool { return address.MatchString(output.String()) })
	return tab{t, chromium, address.FindString(output.String()), stop}.another(1)
}

// another opens a further tab on the same demo.
func (b tab) another(player int) tab {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.t.Cleanup(closeTab)
	b.ctx = ctx
	b.do(chromedp.EmulateViewport(360, 800, chromedp.EmulateScale(2)), chromedp.Navigate(fmt.Sprintf("%s/#player=%d", b.address, player)))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
	b.waitFor(`document.querySelector("body[data-ready]:not([data-busy])") !== null`)
}

func evaluate[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (b tab) waitFor(condition string) {
	b.t.Helper()
	if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition, chromedp.WithPollingInterval(10*time.Millisecond), chromedp.WithPollingTimeout(time.Minute))); err != nil {
		b.t.Fatalf("%s: %v; the page says:\n%s", condition, err, evaluate[string](b, "messages.innerText + error.textContent"))
	}
}

// find waits for an element, and returns an expression for it.
func (b tab) find(selector string) string {
	b.t.Helper()
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	b.waitFor(element + " !== null")
	return element
}

func (b tab) script(format string, args ...any) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
}

func (b tab) send(command string) {
	b.t.Helper()
	b.script(`input.value = %q; composer.requestSubmit()`, command)
	if problem := evaluate[string](b, "error.textContent"); problem != "" {
		b.t.Fatalf("%s: %s", command, problem)
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.script("%s.click()", b.find(selector))
}

func button(label string) string {
	return fmt.Sprintf("%s.button[data-label=%q]:enabled", lastMessage, label)
}

func (b tab) press(label string) {
	b.t.Helper()
	b.click(button(label))
}

func (b tab) become(player int) {
	b.t.Helper()
	b.click(fmt.Sprintf(`#players [data-player="%d"]`, player))
}

// set changes the place or the locale.
func (b tab) set(name, value string) {
	b.t.Helper()
	b.script(`Object.assign(%s, {value: %q}).dispatchEvent(new Event("change"))`, b.find("#"+name), value)
}

func (b tab) sees(text string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q) === true", lastMessage, text))
}

// seesPicture also takes a screenshot, if it has a name and they are wanted.
func (b tab) seesPicture(name string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf("(img => img.complete && img.naturalWidth > 0 && img.alt !== '')(%s)", b.find(lastMessage+".files img")))
	if *screenshots != "" && name != "" {
		b.script("%s.scrollIntoView()", b.find(lastMessage))
		check(os.WriteFile(filepath.Join(*screenshots, name+".png"), must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
}
