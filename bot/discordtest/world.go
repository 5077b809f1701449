package discordtest

// A User is somebody with a Discord account.
type User struct {
	ID   ID
	Name string // the global name, if any
	Bot  bool
}

// A Place is a channel where a user can be. Guild is 0 in a DM or group DM.
// Methods that concern a whole guild take any of its places.
type Place struct {
	Guild   ID
	Channel ID
}

// Discord's channel types.
const (
	textChannel    = 0
	dmChannel      = 1
	groupDMChannel = 3
)

type world struct {
	made     ID
	users    map[ID]User
	guilds   map[ID]*guild
	channels map[ID]*channel
	dms      map[ID]Place // by user
}

func newWorld() world {
	return world{users: map[ID]User{ApplicationID: {ApplicationID, botName, true}}, guilds: map[ID]*guild{}, channels: map[ID]*channel{}, dms: map[ID]Place{}}
}

type guild struct {
	id             ID
	installed      bool // it has the app's commands
	joined         bool // the bot user is a member
	unavailable    bool
	noExternalApps bool
	locale         string
	nicks          map[ID]string
}

type channel struct {
	Place
	kind       int
	guild      *guild // nil outside guilds
	denied     bool
	deleted    bool
	isArchived bool
}

// installed reports whether the app is there other than by a user's install.
func (c *channel) installed() bool { return c.kind == dmChannel || c.guild != nil && c.guild.installed }

// hasBot reports whether the bot user is there.
func (c *channel) hasBot() bool { return c.kind == dmChannel || c.guild != nil && c.guild.joined }

// NewUser makes a user who has the application installed on their account.
func (s *Server) NewUser(name string) User { return s.addUser(User{Name: name}) }

// NewBot makes another application's bot user.
func (s *Server) NewBot(name string) User { return s.addUser(User{Name: name, Bot: true}) }

func (s *Server) addUser(user User) User {
	s.mu.Lock()
	defer s.mu.Unlock()
	user.ID = s.lastingID()
	s.world.users[user.ID] = user
	return user
}

// AddGuild makes a guild that the bot has joined, with one channel.
func (s *Server) AddGuild() Place {
	place := s.AddForeignGuild()
	s.AddBot(place)
	return place
}

// AddForeignGuild makes a guild without the bot, with one channel. Only a user
// install reaches it.
func (s *Server) AddForeignGuild() Place {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := &guild{id: s.lastingID(), locale: defaultLocale, nicks: map[ID]string{}}
	s.world.guilds[g.id] = g
	return s.addChannel(textChannel, g)
}

// AddBotlessGuild makes a guild that has installed the app's commands without
// its bot user, with one channel.
func (s *Server) AddBotlessGuild() Place {
	place := s.AddForeignGuild()
	s.changeGuild(place, func(g *guild) { g.installed = true })
	return place
}

// SetLocale sets a guild's language, such as "pt-BR".
func (s *Server) SetLocale(place Place, locale string) {
	s.changeGuild(place, func(g *guild) { g.locale = locale })
}

// SetNick gives a user a nickname in a guild; "" removes it.
func (s *Server) SetNick(place Place, user User, nick string) {
	s.changeGuild(place, func(g *guild) { g.nicks[user.ID] = nick })
}

// DenyExternalApps takes Use External Apps from a guild's members. Unless the
// guild has installed the app, its answers to all but admins are then private.
func (s *Server) DenyExternalApps(place Place) {
	s.changeGuild(place, func(g *guild) { g.noExternalApps = true })
}

func (s *Server) changeGuild(place Place, change func(*guild)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.world.guilds[place.Guild])
}

// AddChannel makes another text channel in a guild.
func (s *Server) AddChannel(guild Place) Place {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addChannel(textChannel, s.world.guilds[guild.Guild])
}

// DM returns the user's one DM with the bot.
func (s *Server) DM(user User) Place {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.world.dms[user.ID]; !ok {
		s.world.dms[user.ID] = s.addChannel(dmChannel, nil)
	}
	return s.world.dms[user.ID]
}

// GroupDM makes a group DM. Only a user install reaches it.
func (s *Server) GroupDM() Place {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addChannel(groupDMChannel, nil)
}

func (s *Server) addChannel(kind int, g *guild) Place {
	c := &channel{kind: kind, guild: g}
	if g != nil {
		c.Guild = g.id
	}
	// A channel shares its millisecond with the id before it, so that it does
	// not disturb the guilds' order over the shards.
	c.Channel = ApplicationID + s.world.made<<timeShift + ID(len(s.world.channels)+1)
	s.world.channels[c.Channel] = c
	return c.Place
}

// AddBot has the bot join a guild, or ends the guild's outage.
func (s *Server) AddBot(guild Place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.world.guilds[guild.Guild]
	g.installed, g.joined, g.unavailable = true, true, false
	s.gateway.dispatch(g.id, intentGuilds, "GUILD_CREATE", g.encode())
}

// RemoveBot throws the bot out of a guild. User installs still work there.
func (s *Server) RemoveBot(guild Place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.world.guilds[guild.Guild]
	g.installed, g.joined = false, false
	s.gateway.dispatch(guild.Guild, intentGuilds, "GUILD_DELETE", encode(object{"id": guild.Guild}))
}

// Outage makes a guild unavailable on the gateway until AddBot. The bot stays
// a member.
func (s *Server) Outage(guild Place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.world.guilds[guild.Guild].unavailable = true
	s.gateway.dispatch(guild.Guild, intentGuilds, "GUILD_DELETE", encode(object{"id": guild.Guild, "unavailable": true}))
}

// DenyChannel takes away the bot's permission to post in a channel. It can
// still answer interactions there.
func (s *Server) DenyChannel(place Place) {
	s.changeChannel(place, func(c *channel) { c.denied = true })
}

// DeleteChannel has the bot's posts and edits there refused as to an unknown channel.
func (s *Server) DeleteChannel(place Place) {
	s.changeChannel(place, func(c *channel) { c.deleted = true })
}

// ArchiveThread has the bot's edits in a channel rejected as in an archived thread.
func (s *Server) ArchiveThread(place Place) {
	s.changeChannel(place, func(c *channel) { c.isArchived = true })
}

func (s *Server) changeChannel(place Place, change func(*channel)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s.world.channels[place.Channel])
}

// DeleteMessage removes a message, as a moderator can.
func (s *Server) DeleteMessage(id ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, ok := s.messages.get(id); ok {
		s.messages.remove(id)
		s.notify()
	}
}
