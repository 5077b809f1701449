package postgres

import "solitaire/storage"

// For each kind of record: a query to which a condition can be added, the
// fields that its columns are read into, and a whole row in the table's order.

const selectPlayers = `SELECT settings, id, seen FROM players `

func playerFields(p *storage.Player) []any {
	return []any{document{&p.Settings}, (*id)(&p.User), (*date)(&p.Seen)}
}

func playerRow(p *storage.Player) []any { return []any{id(p.User), date(p.Seen), p.Settings} }

const selectServers = `SELECT settings, id, used FROM servers `

func serverFields(s *storage.Server) []any {
	return []any{document{s}, (*id)(&s.ID), (*date)(&s.Used)}
}

func serverRow(s *storage.Server) []any {
	settings := *s
	settings.Used = 0 // visits change the column alone
	return []any{id(s.ID), date(s.Used), settings}
}

const selectVisits = `SELECT user_id, place_id, name, in_server, seen, last_game, finished_game FROM visits `

// visitFields is also a visit's row.
func visitFields(v *storage.Visit) []any {
	return []any{(*id)(&v.User), (*id)(&v.Place), (*name)(&v.Name), &v.InServer, (*date)(&v.Seen), (*id)(&v.Last), (*id)(&v.Finished)}
}

const selectBulletins = `SELECT state, server_id FROM bulletins `

func bulletinFields(b *storage.Bulletin) []any { return []any{document{b}, (*id)(&b.Server)} }

func bulletinRow(b *storage.Bulletin) []any {
	return []any{id(b.Server), id(b.Channel), ids(b.People()), b}
}

const selectDailies = `SELECT rules, date, deal FROM dailies `

func dailyFields(d *storage.Daily) []any { return []any{&d.Rules, (*date)(&d.Date), document{&d.Deal}} }

func dailyRow(d *storage.Daily) []any { return []any{d.Rules, date(d.Date), d.Deal} }

const (
	selectGames      = `SELECT state FROM games `
	selectChallenges = `SELECT state FROM challenges `
)

func stateField[T storage.Game | storage.Challenge](record *T) []any { return []any{document{record}} }

func gameRow(g *storage.Game) []any {
	var crew []int64
	if g.Crew != nil {
		crew = ids(g.People())
	}
	seat := g.Seat()
	return []any{
		id(g.ID), id(g.Revision), string(g.Mode), g.Rules, id(g.User), id(g.Place), crew,
		!g.Replaced, id(seat.User), seat.Rules, id(seat.Place), date(seat.Date), instant(g.Due()), instant(g.Expires), g,
	}
}

func challengeRow(c *storage.Challenge) []any {
	return []any{id(c.ID), id(c.Revision), id(c.Place), ids(c.People()), instant(c.Settled), instant(c.Due), instant(c.Expires), c}
}

const selectMarkers = `SELECT user_id, name, expires FROM markers `

// markerFields is also a marker's row.
func markerFields(m *storage.Marker) []any {
	return []any{(*id)(&m.User), &m.Name, (*instant)(&m.Expires)}
}

// Records in a ledger are read with its scope, which leaves out those that were
// reset. In their rows, the ledger's id takes the place of the first field.
const selectResults = `SELECT l.scope_id, r.user_id, r.rules, r.date, r.game_id, r.deal, r.outcome, r.assisted, r.moves, r.par, r.most_home, r.started, r.ended
	FROM results r JOIN ledgers l ON l.id = r.ledger_id AND l.scope_id IS NOT NULL `

func resultFields(r *storage.Result) []any {
	return []any{
		(*id)(&r.Scope), (*id)(&r.User), &r.Rules, (*date)(&r.Date), (*id)(&r.Game), &r.Deal, (*string)(&r.Outcome),
		&r.Assisted, &r.Moves, &r.Par, &r.MostHome, (*instant)(&r.Started), (*instant)(&r.Ended),
	}
}

const selectRivalries = `SELECT l.scope_id, r.user_id, r.rival_id, r.rival_name, r.won, r.lost, r.tied, r.settled
	FROM rivalries r JOIN ledgers l ON l.id = r.ledger_id AND l.scope_id IS NOT NULL `

func rivalryFields(r *storage.Rivalry) []any {
	return []any{(*id)(&r.Scope), (*id)(&r.User), (*id)(&r.Rival.User), (*name)(&r.Rival.Name), &r.Won, &r.Lost, &r.Tied, (*instant)(&r.LastSettledAt)}
}

// inLedger finds the ledger of the scope in a query's first argument.
const inLedger = `ledger_id = (SELECT id FROM ledgers WHERE scope_id = $1)`

// only returns the record of a query that finds one or none.
func only[T any](list []T, err error) (*T, error) {
	if err != nil || len(list) == 0 {
		return nil, err
	}
	return &list[0], nil
}
