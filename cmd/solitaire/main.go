// Solitaire runs a Discord bot for patience games, and has commands to try it,
// look after it, and show and solve deals.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`
	Config  configPath       `placeholder:"FILE" help:"The configuration file (default: config.yaml, if there is one)."`

	Run    runCmd    `cmd:"" default:"withargs" help:"Run the bot (the default)."`
	Demo   demoCmd   `cmd:"" help:"Try the bot in a browser, with no token."`
	Show   showCmd   `cmd:"" help:"Print a deal's board after some moves."`
	Solve  solveCmd  `cmd:"" help:"Find whether a deal, or each of a range, can be won, and how."`
	Check  checkCmd  `cmd:"" help:"Check the configuration offline and print it, without secrets."`
	Doctor doctorCmd `cmd:"" help:"Ask Discord and read the store; say what is wrong and how to mend it."`

	Backup  backupCmd  `cmd:"" help:"Write a checked backup now and print its path, whether or not the bot is running."`
	Restore restoreCmd `cmd:"" help:"Check a backup and put it in the database's place, keeping the old file."`
	Forget  forgetCmd  `cmd:"" help:"Delete a player's data, as /privacy does."`
	Copy    copyCmd    `cmd:"" help:"Copy one store into an empty one, and compare them. Stop the bot first."`
}

// console is the process's surroundings, passed in so that tests can supply them.
type console struct {
	stdout, stderr io.Writer
	getenv         func(string) string
}

// Exit codes. A service manager should not restart after exitNeedsOperator.
const (
	exitFailed        = 1
	exitUsage         = 2
	exitNeedsOperator = 78 // EX_CONFIG
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	os.Exit(run(ctx, os.Args[1:], console{os.Stdout, os.Stderr, os.Getenv}))
}

func run(ctx context.Context, args []string, c console) int {
	var cli commandLine
	parser := kong.Must(&cli,
		kong.Name("solitaire"), kong.Description("Solitaire for Discord."),
		kong.Vars{"version": "solitaire " + version(), "games": gameKeys()},
		kong.Writers(c.stdout, c.stderr), kong.Bind(c), kong.BindTo(ctx, (*context.Context)(nil)))
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(c.stderr, "solitaire: %s\nSee solitaire --help.\n", hidePasswords(err.Error()))
		return exitUsage
	}
	if err := command.Run(cli.Config); err != nil {
		fmt.Fprintln(c.stderr, "solitaire:", hidePasswords(err.Error()))
		if errors.Is(err, errNoToken) {
			fmt.Fprint(c.stderr, unreadFiles(cli.Config))
		}
		return exitCode(err)
	}
	return 0
}
