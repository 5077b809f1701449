# Copy this to config.yaml, or name it with --config. Every setting is optional
# and shown at its default. Flags win over the environment, which wins over this
# file. Relative paths start at this file's folder, and ~/ is your home folder.
# `solitaire check` prints the settings as they will be used.

# The bot token. DISCORD_TOKEN keeps it out of this file.
token: ""

# The file with every game and result, or a postgres://user:password@host/name
# URL (SOLITAIRE_DATABASE, --database).
database: solitaire.db

# Where REST calls go, for a rate-limit proxy (SOLITAIRE_API_URL).
api_url: https://discord.com

# Your published privacy policy, which /privacy links to. See docs/privacy.md.
privacy_url: ""

# An address for /healthz and /metrics, such as 127.0.0.1:9090
# (SOLITAIRE_LISTEN, --listen). It has no password, so keep it private.
listen: ""

log_level: info # debug, info, warn or error
log_format: text # text or json

interactions:
  # An address at which to serve POST /interactions in place of the gateway, for
  # running several machines (SOLITAIRE_INTERACTIONS_LISTEN).
  listen: ""

# For a database file. PostgreSQL has its own backups.
backups:
  # One folder for each database. Empty means the database's name plus ".backups".
  # It also holds the journal of deletions, so it must be writable even with keep: 0.
  dir: ""
  every: 24h
  keep: 7 # 0 turns backups off

limits:
  # For each player. A whole minute's worth may be used at once.
  presses_per_minute: 1200
  hints_per_minute: 120 # new deals, reviews, replays, exports, and hints that need a search
  # Interactions being answered at once. Any more are politely turned away.
  in_flight: 4096
  # From 1 to 4. The default is half the cores.
  # searches_at_once: 1
