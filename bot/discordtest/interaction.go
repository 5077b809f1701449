package discordtest

import (
	"crypto/rand"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	answerWindow  = 3 * time.Second
	tokenLifetime = 15 * time.Minute
	tokenPrefix   = "aW50ZXJhY3Rpb246" // as on Discord's own
	tokenLength   = 200

	// maxFinished bounds how many finished interactions keep a working token.
	maxFinished = 4096
)

var tokenPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(tokenPrefix + `\w*`) })

func newToken() string {
	return (tokenPrefix + strings.Repeat(rand.Text(), 8))[:tokenLength]
}

// Discord's interaction types.
const (
	pingInteraction         = 1
	commandInteraction      = 2
	componentInteraction    = 3
	autocompleteInteraction = 4
)

// A Reply is the bot's final answer to a command or a press.
type Reply struct {
	Message Message
	// Updated is true if the clicked message changed, and false for a new one.
	Updated bool
	// Deferred is true if the bot asked for more time first.
	Deferred bool
	// Bytes is the size of the request bodies that made up the answer.
	Bytes int
	// Interaction can be given to Server.Redeliver.
	Interaction ID
}

type interaction struct {
	id                ID
	kind              int
	token             string
	created           time.Time
	user              ID
	place             Place
	command           string
	focused           OptionType // of an autocomplete
	clicked           ID
	userInstall       bool // nothing but a user's install authorises it
	forcedPrivate     bool
	filesForcePrivate bool
	event             []byte
	done              chan struct{} // closed once reply, choices and err are final

	// These need s.mu.
	acknowledged bool
	expired      bool
	finished     bool
	troubled     bool // it met a fault that excuses a late or second answer
	callbacks    int
	followUps    int
	original     ID
	lastRefusal  *rejection
	reply        Reply
	choices      []Choice
	err          error
}

// answer returns a new, empty message in answer to the interaction.
func (s *Server) answer(in *interaction, d *draft, now time.Time) post {
	isForcedPrivate := in.forcedPrivate || in.filesForcePrivate && len(d.files) > 0
	return post{interaction: in.id, Message: Message{
		ID: s.idAt(now), Place: in.place, Time: now,
		Private: d.Flags&flagEphemeral != 0 || isForcedPrivate, User: in.user, Command: in.command,
	}}
}

type interactionStore struct {
	byToken  map[string]*interaction
	finished []*interaction // oldest first
}

// finish releases the Client that waits on an interaction, the first time.
func (is *interactionStore) finish(in *interaction, shown Message, err error) {
	if in.finished {
		return
	}
	in.finished, in.err = true, err
	in.reply.Message, in.reply.Updated = shown, in.clicked != 0 && shown.ID == in.clicked
	close(in.done)
	is.finished = append(is.finished, in)
	if len(is.finished) > maxFinished {
		delete(is.byToken, is.finished[0].token)
		is.finished[0] = nil
		is.finished = is.finished[1:]
	}
}
