package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"solitaire/bot"
	"solitaire/bot/discord"
)

// doctorPatience is how long doctor waits for Discord, and then for the store.
const doctorPatience = 10 * time.Second

type doctorCmd struct{ configFlags }

func (cmd *doctorCmd) Run(ctx context.Context, c console, path configPath) error {
	settings, err := cmd.load(path, c.getenv)
	if err != nil {
		return err
	}
	r := doctorReport{console: c}
	now := time.Now
	if settings.Token == "" {
		r.add("token", "", fmt.Errorf("%w\n%s", errNoToken, unreadFiles(path)))
	} else {
		conn, err := discord.New(discord.Config{
			Token: settings.Token, APIURL: settings.APIURL, Version: version(), Timing: discord.Timing{Deliver: doctorPatience},
		})
		if err != nil {
			return configError{err}
		}
		for _, finding := range conn.Examine(ctx, bot.Commands(), settings.Interactions.Listen != "") {
			r.add(finding.Topic, finding.Text, finding.Err())
		}
		now = conn.Now
	}

	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	text, err := examineStore(ctx, settings)
	r.add("store", text, err)
	text, err = examineBackups(settings, now())
	r.add("backups", text, errors.Join(err, examineBackupDirectory(settings)))

	if len(r.wrong) > 0 {
		return fmt.Errorf("needs mending: %s", strings.Join(r.wrong, ", "))
	}
	return nil
}

// doctorReport prints each finding as it is made, and keeps the topics of the faults.
type doctorReport struct {
	console
	wrong []string
}

func (r *doctorReport) add(topic, text string, fault error) {
	verdict := "ok"
	if fault != nil {
		verdict, text = "WRONG", fault.Error()
		r.wrong = append(r.wrong, topic)
	}
	margin := fmt.Sprintf("%-6s %-13s ", verdict, topic)
	text = strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+strings.Repeat(" ", len(margin)))
	fmt.Fprintln(r.stdout, margin+hidePasswords(text))
}
