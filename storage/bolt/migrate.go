package bolt

import (
	"bytes"
	"errors"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"solitaire/storage"
)

// migration turns format 1 into the current one. It reads only the records, and
// whatever was derived from them is worked out again.
type migration struct {
	src  *source
	keep func(rawRecord) error
	out  collector
	// lastUsedAt is the latest time in the file. It dates what format 1 did not,
	// so that no clock has a part in the migration.
	lastUsedAt time.Time

	servers map[storage.ID]oldServer
	players map[storage.ID]storage.Settings
	dailies map[string]storage.Daily
	slots   map[oldSlot]slotted
	markers map[storage.Marker]bool
}

type slotted struct {
	game storage.GameID
	over bool
}

func migrate(src *source, take func(storage.Batch) error, keep func(rawRecord) error) error {
	lastUsedAt, err := findLastUse(src)
	if err != nil {
		return err
	}
	m := &migration{
		src: src, keep: keep, lastUsedAt: lastUsedAt, out: collector{take: take}, markers: map[storage.Marker]bool{},
		servers: map[storage.ID]oldServer{}, players: map[storage.ID]storage.Settings{},
		dailies: map[string]storage.Daily{}, slots: map[oldSlot]slotted{},
	}
	// Each step needs what those before it have learnt.
	for _, step := range []struct {
		bucket  string
		convert func(entry) error
	}{
		{"servers", m.server}, {"players", m.player}, {"dailies", m.daily}, {"used", m.used},
		{"games", m.game}, {"stats", m.scope}, {"visits", m.visit}, {"damaged", m.damaged},
	} {
		for e := range src.entries(src.bucket(step.bucket)) {
			if err := step.convert(e); err != nil {
				return err
			}
		}
	}
	return m.finish()
}

// findLastUse returns the time in the ID of the file's latest command or, if it has
// none, the file's modification time.
func findLastUse(src *source) (time.Time, error) {
	var latest storage.ID
	// A reader of its own, since each reads a page only once.
	for e := range newPageReader(src.file, src.head).entries(src.buckets["games"]) {
		game, _ := decodeOld[struct {
			Events []storage.ID `json:"events"`
		}](e.value)
		latest = slices.Max(append(game.Events, latest))
	}
	if latest != 0 {
		return latest.CreatedAt(), nil
	}
	info, err := src.file.Stat()
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime().UTC().Truncate(time.Second), nil
}

func (m *migration) finish() error {
	out, today := &m.out, storage.DateOf(m.lastUsedAt)
	for _, id := range slices.Sorted(maps.Keys(m.players)) {
		if err := collect(out, &out.Players, storage.Player{User: id, Seen: today, Settings: m.players[id]}); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.servers)) {
		old := m.servers[id]
		if b := old.bulletin(id); b.Channel != 0 || b.Refused != 0 || b.Date != 0 {
			out.Bulletins = append(out.Bulletins, b)
		}
		if err := collect(out, &out.Servers, old.convert(id, today)); err != nil {
			return err
		}
	}
	return out.flush()
}

// meet notes a user and a scope, so that each gets a record by which to expire.
func (m *migration) meet(user, scope storage.ID) {
	if _, known := m.players[user]; !known {
		m.players[user] = storage.Settings{}
	}
	if _, known := m.servers[scope]; !known && scope != user {
		m.servers[scope] = oldServer{}
	}
}

// keepAside keeps the bytes of a record that cannot be read, under its owner's id.
func (m *migration) keepAside(e entry, owner storage.ID) error {
	m.src.damaged++
	k := idKey(owner).number(crc32.ChecksumIEEE(e.value)).join(e.key[:min(len(e.key), 100)])
	return m.keep(rawRecord{damagedBucket, k, e.value})
}

// ownerOf returns the id that a key begins with, or 0.
func ownerOf(k key) storage.ID {
	if len(k) < idSize {
		return 0
	}
	return k.leadingID()
}

func (m *migration) damaged(e entry) error {
	if len(e.key) < idSize {
		return m.keepAside(e, 0)
	}
	return m.keep(rawRecord{damagedBucket, e.key, e.value})
}

func (m *migration) server(e entry) error {
	old, intact := decodeOld[oldServer](e.value)
	m.servers[ownerOf(e.key)] = old
	if !intact {
		return m.keepAside(e, ownerOf(e.key))
	}
	return nil
}

func (m *migration) player(e entry) error {
	settings, intact := decodeOld[storage.Settings](e.value)
	m.players[ownerOf(e.key)] = settings
	if !intact {
		return m.keepAside(e, ownerOf(e.key))
	}
	return nil
}

func (m *migration) daily(e entry) error {
	old, intact := decodeOld[oldDaily](e.value)
	rules, date := e.key.cutName()
	if !intact || len(date) != dateSize {
		return m.keepAside(e, 0)
	}
	daily := old.convert(rules, date.leadingDate())
	m.dailies[string(e.key)] = daily
	return collect(&m.out, &m.out.Dailies, daily)
}

func (m *migration) used(e entry) error {
	if len(e.key) < dateSize+idSize {
		return m.keepAside(e, 0)
	}
	rules, _ := e.key[dateSize+idSize:].cutName()
	slot := oldSlot{User: e.key[dateSize:].leadingID(), Rules: rules, Date: e.key.leadingDate()}
	return m.addMarker(slot.marker())
}

// markAttempt rules out a second attempt at a daily that may still be open.
func (m *migration) markAttempt(slot oldSlot) error {
	if slot.Date == 0 || !m.lastUsedAt.Before(lastDeadline(slot.Date)) {
		return nil
	}
	return m.addMarker(slot.marker())
}

func (m *migration) addMarker(marker storage.Marker) error {
	if m.markers[marker] {
		return nil
	}
	m.markers[marker] = true
	return collect(&m.out, &m.out.Markers, marker)
}

func (m *migration) game(e entry) error {
	old, intact := decodeOld[oldGame](e.value)
	if !intact {
		return errors.Join(m.markAttempt(parseSlot(e.key)), m.keepAside(e, ownerOf(e.key)))
	}
	m.meet(old.User, old.User)
	for _, scope := range old.Scopes {
		m.meet(old.User, scope)
	}
	g := old.convert(m.servers, m.lastUsedAt)
	if daily := m.dailies[string(dailyKey(g.Rules, g.Date))]; g.Solution == nil && bytes.Equal(daily.Cards, g.Cards) {
		g.Solution = daily.Solution
	}
	m.slots[old.oldSlot] = slotted{g.ID, g.Over()}
	return errors.Join(m.markAttempt(old.oldSlot), collect(&m.out, &m.out.Games, g))
}

// scope converts a scope's results, whose keys begin "u", user, "r".
func (m *migration) scope(bucket entry) error {
	for e := range m.src.entries(bucket) {
		if len(e.key) <= 1+idSize || e.key[0] != 'u' || e.key[1+idSize] != 'r' {
			continue
		}
		if err := m.result(e); err != nil {
			return err
		}
	}
	return nil
}

func (m *migration) result(e entry) error {
	old, intact := decodeOld[oldResult](e.value)
	if !intact {
		return m.keepAside(e, ownerOf(e.key[1:]))
	}
	m.meet(old.User, old.Scope)
	return collect(&m.out, &m.out.Results, old.convert())
}

func (m *migration) visit(e entry) error {
	if len(e.key) != 2*idSize {
		return m.keepAside(e, ownerOf(e.key))
	}
	v := storage.Visit{Place: e.key[idSize:].leadingID(), Seen: storage.DateOf(m.lastUsedAt)}
	v.User = e.key.leadingID()
	_, v.InServer = m.servers[v.Place]
	slot := parseSlot(e.value)
	v.Last = m.slots[slot].game
	if m.slots[slot].over {
		v.Finished = v.Last
	}
	m.meet(v.User, v.User)
	return collect(&m.out, &m.out.Visits, v)
}
