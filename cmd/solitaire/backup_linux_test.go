package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"solitaire/bot/discordtest"
)

func underLimit(limit string) []string {
	return []string{"sh", "-c", "ulimit " + limit + ` && exec "$0"`}
}

func TestTheBotStartsAfterAFullDiskAndWithFewAddresses(t *testing.T) {
	t.Parallel()
	h := newHost(t, discordtest.Options{SizesOnly: true})
	p := h.players(1, h.AddGuild())[0]
	for _, blocks := range []string{"0", "8", "24", "40"} {
		h.wrapper = underLimit("-f " + blocks)
		first := h.command()
		output, _ := first.CombinedOutput()
		if first.ProcessState.ExitCode() != exitFailed || !strings.Contains(string(output), "file too large") {
			t.Errorf("with %s blocks: %v: %s", blocks, first.ProcessState, output)
		}
	}
	h.wrapper = underLimit("-v 2097152")
	h.start()
	must(p.play())
	must(p.wander())

	// Another process's backup reaches the running bot.
	got := runWith(nil, "backup", "--database", h.database())
	if !exists(strings.TrimSpace(got.stdout)) || h.metric(`solitaire_backups_total{outcome="ok"}`) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestCommandsRunByRootLeaveTheBotItsFiles(t *testing.T) {
	const bot = 61234
	k := newKeptStore(t)
	k.stop()
	dir := filepath.Dir(k.settings.Database)
	if os.Chown(dir, bot, bot) != nil {
		t.Skip("needs root")
	}
	check(os.RemoveAll(k.settings.Backups.Dir)) // the commands make it again
	nested := configAt(t.TempDir(), "backups:\n  dir: "+filepath.Join(dir, "new", "backups"))
	k.command(0, "", "backup", "--config", nested)
	snapshot := k.command(0, "", "backup")
	k.command(0, "", "forget", "7000000000000000001")
	check(os.Remove(k.settings.Database))
	k.command(0, "", "restore", snapshot)
	check(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if info.Sys().(*syscall.Stat_t).Uid != bot || path != dir && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not the bot's alone", path)
		}
		return err
	}))
}
