-- Whatever is searched, sorted or constrained is a column. The rest of a record
-- is a json document, which is only ever read and written whole.
-- Ids are 64 bits as they are, so a game's may be negative. An id of 0 and the
-- date 'epoch' mean none, so that both can be part of a key.

-- +goose Up
CREATE TABLE players (
    id       bigint PRIMARY KEY,
    seen     date NOT NULL DEFAULT 'epoch',
    settings json NOT NULL DEFAULT '{}'
);
CREATE INDEX players_by_seen ON players (seen);

CREATE TABLE servers (
    id       bigint PRIMARY KEY,
    used     date NOT NULL DEFAULT 'epoch',
    settings json NOT NULL DEFAULT '{}'
);

CREATE TABLE visits (
    user_id       bigint NOT NULL,
    place_id      bigint NOT NULL,
    name          text NOT NULL,
    in_server     boolean NOT NULL,
    seen          date NOT NULL,
    last_game     bigint NOT NULL,
    finished_game bigint NOT NULL,
    PRIMARY KEY (user_id, place_id)
) WITH (fillfactor = 90);
CREATE INDEX visits_by_place ON visits (place_id);

CREATE TABLE bulletins (
    server_id  bigint PRIMARY KEY,
    channel_id bigint NOT NULL DEFAULT 0,
    people     bigint[],
    state      json NOT NULL DEFAULT '{}'
);
CREATE INDEX bulletins_by_person ON bulletins USING gin (people) WITH (fastupdate = off);

CREATE TABLE dailies (
    rules text NOT NULL,
    date  date NOT NULL,
    deal  json NOT NULL,
    PRIMARY KEY (rules, date)
);

-- Every move rewrites a row, so pages keep room for the next version.
CREATE TABLE games (
    id         bigint PRIMARY KEY,
    revision   bigint NOT NULL,
    mode       text NOT NULL,
    rules      text NOT NULL,
    user_id    bigint NOT NULL,
    place_id   bigint NOT NULL,
    crew       bigint[], -- of a shared board
    seated     boolean NOT NULL,
    seat_user  bigint NOT NULL,
    seat_rules text NOT NULL,
    seat_place bigint NOT NULL,
    seat_date  date NOT NULL,
    due        timestamptz,
    expires    timestamptz,
    state      json NOT NULL
) WITH (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.05);
CREATE UNIQUE INDEX games_by_seat ON games (seat_user, seat_place, seat_date, seat_rules, mode) WHERE seated;
CREATE INDEX games_by_user ON games (user_id, rules);
CREATE INDEX games_by_crew ON games USING gin (crew) WITH (fastupdate = off) WHERE crew IS NOT NULL;
CREATE INDEX games_by_place ON games (place_id);
CREATE INDEX games_by_due ON games (due) WHERE due IS NOT NULL;
CREATE INDEX games_by_expiry ON games (expires) WHERE expires IS NOT NULL;

CREATE TABLE challenges (
    id       bigint PRIMARY KEY,
    revision bigint NOT NULL,
    place_id bigint NOT NULL,
    people   bigint[],
    settled  timestamptz,
    due      timestamptz,
    expires  timestamptz,
    state    json NOT NULL
);
CREATE INDEX challenges_by_person ON challenges USING gin (people) WITH (fastupdate = off);
CREATE INDEX challenges_by_place ON challenges (place_id);
CREATE INDEX challenges_by_due ON challenges (due) WHERE due IS NOT NULL;
CREATE INDEX challenges_by_expiry ON challenges (expires);

CREATE TABLE markers (
    user_id bigint NOT NULL,
    name    text NOT NULL,
    expires timestamptz,
    PRIMARY KEY (user_id, name)
);
CREATE INDEX markers_by_expiry ON markers (expires);

-- A ledger owns the stats of one scope: a server, or a player's DMs. A reset
-- only takes its scope away, however large it is, and the chores delete it later.
CREATE TABLE ledgers (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    scope_id bigint UNIQUE
);

CREATE TABLE results (
    ledger_id bigint NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    user_id   bigint NOT NULL,
    rules     text NOT NULL,
    date      date NOT NULL, -- of a daily
    game_id   bigint NOT NULL,
    deal      bigint NOT NULL,
    outcome   text NOT NULL,
    assisted  boolean NOT NULL,
    moves     integer NOT NULL,
    par       integer NOT NULL,
    most_home integer NOT NULL,
    started   timestamptz,
    ended     timestamptz,
    PRIMARY KEY (ledger_id, user_id, rules, date, game_id)
);
CREATE INDEX results_won_deals ON results (ledger_id, user_id, rules, deal) WHERE outcome = 'won' AND deal <> 0;
CREATE INDEX results_won_dailies ON results (ledger_id, date) WHERE outcome = 'won' AND date > 'epoch';

-- The next four tables follow from results, and change in the same transaction.
CREATE TABLE tallies (
    ledger_id bigint NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    user_id   bigint NOT NULL,
    rules     text NOT NULL,
    tally     json NOT NULL,
    PRIMARY KEY (ledger_id, user_id, rules)
);
CREATE INDEX tallies_by_user ON tallies (user_id);

CREATE TABLE totals (
    ledger_id bigint NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    rules     text NOT NULL,
    played    bigint NOT NULL,
    won       bigint NOT NULL,
    players   bigint NOT NULL,
    PRIMARY KEY (ledger_id, rules)
) WITH (fillfactor = 70);

-- A leaderboard is named by its ledger, period, rules and start.
CREATE TABLE scores (
    ledger_id bigint NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    user_id   bigint NOT NULL,
    period    text NOT NULL,
    rules     text NOT NULL,
    start     date NOT NULL,
    points    integer NOT NULL,
    PRIMARY KEY (ledger_id, user_id, period, rules, start)
);
CREATE INDEX scores_by_rank ON scores (ledger_id, period, rules, start, points DESC, user_id);

-- How many players have each score, so that a place is found without counting them.
CREATE TABLE rungs (
    ledger_id bigint NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    period    text NOT NULL,
    rules     text NOT NULL,
    start     date NOT NULL,
    points    integer NOT NULL,
    players   integer NOT NULL,
    PRIMARY KEY (ledger_id, period, rules, start, points)
) WITH (fillfactor = 80);

CREATE TABLE rivalries (
    ledger_id  bigint NOT NULL REFERENCES ledgers ON DELETE CASCADE,
    user_id    bigint NOT NULL,
    rival_id   bigint NOT NULL,
    rival_name text NOT NULL,
    won        integer NOT NULL,
    lost       integer NOT NULL,
    tied       integer NOT NULL,
    PRIMARY KEY (ledger_id, user_id, rival_id)
);
CREATE INDEX rivalries_by_user ON rivalries (user_id);
CREATE INDEX rivalries_by_rival ON rivalries (rival_id);

-- Recognises an id without holding it.
CREATE FUNCTION fingerprint(id bigint) RETURNS bytea LANGUAGE sql IMMUTABLE AS 'SELECT substr(sha256(int8send(id)), 1, 12)';

-- Recent deletions: of a player, of a scope's stats, or of a player's stats in a
-- scope. Each is named by a fingerprint, and that of 0 means all.
CREATE TABLE deletions (
    at     timestamptz NOT NULL,
    scope  bytea NOT NULL,
    player bytea NOT NULL,
    PRIMARY KEY (at, scope, player)
);
-- After a restore the operator puts the newest copy of deletions here, and the
-- next start repeats those that the backup had not seen.
CREATE TABLE deletions_to_repeat (LIKE deletions);

CREATE TABLE leases (
    name    text PRIMARY KEY,
    holder  text NOT NULL,
    expires timestamptz NOT NULL
);

-- Fails the transaction unless a row was written, which lets a client send a
-- checked write and its commit together.
-- +goose StatementBegin
CREATE FUNCTION require_row(written bigint, code text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF written = 0 THEN
        RAISE EXCEPTION 'another write came first' USING ERRCODE = code;
    END IF;
END
$$;
-- +goose StatementEnd
