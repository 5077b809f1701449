package storetest

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"solitaire/storage"
)

func ordinary(id storage.GameID, user, place storage.ID) *storage.Game {
	return &storage.Game{ID: id, Mode: storage.Ordinary, Rules: streets, User: user, Place: place}
}

func shared(id storage.GameID, place, in storage.ID, host storage.ID, guests ...storage.ID) *storage.Game {
	crew := &storage.Crew{Actor: host, Proposal: storage.Proposal{By: host, Action: "restart"}}
	for _, user := range append([]storage.ID{host}, guests...) {
		crew.Members = append(crew.Members, storage.Member{Person: person(user, place), Active: noon()})
		crew.Authors = append(crew.Authors, user)
	}
	return &storage.Game{ID: id, Mode: storage.Shared, Rules: streets, User: host, Place: place, Channel: in, Crew: crew}
}

func challenge(id, place, host storage.ID, entrants ...storage.ID) *storage.Challenge {
	c := &storage.Challenge{
		ID: id, Rules: streets, Place: place, InServer: true, Channel: channel, Host: person(host, place),
		Deadline: noon().Add(24 * time.Hour), Expires: noon().Add(240 * time.Hour),
	}
	for _, user := range entrants {
		c.Entrants = append(c.Entrants, storage.Entrant{Name: person(user, place).Name, Result: storage.Result{User: user}})
	}
	return c
}

// person gives a user another name in each place.
func person(user, place storage.ID) storage.Person {
	return storage.Person{User: user, Name: fmt.Sprintf("user %d in %d", user%10000, place%10000)}
}

func visit(user, server storage.ID) *storage.Visit {
	return &storage.Visit{Person: person(user, server), Place: server, InServer: true, Seen: monday}
}

func marker(user storage.ID, name string) storage.Marker {
	return storage.Marker{User: user, Name: name, Expires: noon().Add(48 * time.Hour)}
}

// dailyWin is a win that ends at noon on its date.
func dailyWin(scope, user storage.ID, date storage.Date, moves int) storage.Result {
	return storage.Result{
		Scope: scope, User: user, Rules: streets, Game: storage.GameID(date), Date: date, Outcome: storage.Won,
		Moves: moves, Par: 60, MostHome: 52, Started: date.UTC(), Ended: date.UTC().Add(12 * time.Hour),
	}
}

// rivalry is both sides of one challenge.
func rivalry(scope, winner, loser storage.ID) []storage.Rivalry {
	return []storage.Rivalry{
		{Scope: scope, User: winner, Rival: person(loser, scope), Won: 1},
		{Scope: scope, User: loser, Rival: person(winner, scope), Lost: 1},
	}
}

// enter saves each result with the visit that it needs.
func (r rig) enter(results ...storage.Result) {
	for _, result := range results {
		change := storage.Change{Results: []storage.Result{result}}
		if result.Scope != result.User {
			change.Visit = visit(result.User, result.Scope)
		}
		r.save(change)
	}
}

// Populate gives an empty store some records of every kind.
func Populate(t *testing.T, store storage.Store) {
	defer report(t)
	rig{t: t, Store: store, ctx: t.Context()}.populate()
}

// populate has Alice, Bob and Carol play in every way in two servers, and in DMs.
func (r rig) populate() {
	var id storage.GameID
	next := func() storage.GameID { id++; return id }
	must(r.OfferDaily(r.ctx, storage.Daily{Rules: streets, Date: monday, Deal: storage.Deal{Cards: []byte{1, 2}}}))
	for i, user := range []storage.ID{alice, bob, carol} {
		must(r.ChangePlayer(r.ctx, user, func(p *storage.Player) { p.FourColour = true }))
		attempt := &storage.Game{ID: next(), Mode: storage.DailyAttempt, Rules: streets, User: user, Date: monday, Deadline: noon()}
		private := dm + storage.ID(i)
		r.save(storage.Change{
			Games:   []*storage.Game{attempt, ordinary(next(), user, private)},
			Markers: []storage.Marker{marker(user, storage.DailyMarker(streets, monday))},
			Visit:   &storage.Visit{Person: person(user, private), Place: private, Seen: monday},
		})
		for _, scope := range []storage.ID{serverA, serverB, user} {
			r.enter(dailyWin(scope, user, monday-1, 70+10*i),
				storage.Result{Scope: scope, User: user, Rules: streets, Game: attempt.ID, Date: monday, Started: noon()},
				storage.Result{Scope: scope, User: user, Rules: assembly, Game: next(), Deal: 7, Outcome: storage.Won, Moves: 80, Started: noon(), Ended: noon()})
		}
	}
	for i, server := range []storage.ID{serverA, serverB} {
		old := ordinary(next(), alice, server)
		old.Replaced = true
		race := challenge(server+100, server, alice, alice, bob)
		race.Opponent = person(carol, server)
		r.save(storage.Change{
			Games: []*storage.Game{
				old, ordinary(next(), alice, server), ordinary(next(), bob, server),
				shared(next(), server, channel+storage.ID(10+i), alice, bob),
				shared(next(), server, channel+storage.ID(20+i), bob, carol),
				{ID: next(), Mode: storage.ChallengeAttempt, Rules: streets, User: alice, Place: server, Challenge: race.ID},
			},
			Challenge: race,
			Rivalries: append(rivalry(server, alice, bob), rivalry(server, bob, carol)...),
		})
		r.save(storage.Change{Challenge: challenge(server+200, server, bob, carol)})
		must(r.ChangeBulletin(r.ctx, server, func(b *storage.Bulletin) {
			b.Channel, b.Reminders = channel, []storage.Reminder{{User: []storage.ID{alice, carol}[i]}, {User: bob, Ignored: 2}}
		}))
	}
}

// filled returns a record with another value in each field, so that a field
// which is added later and not stored fails the suite.
func filled[T any]() (record T) {
	count := 0
	fill(reflect.ValueOf(&record).Elem(), &count)
	return record
}

func fill(v reflect.Value, count *int) {
	*count++
	if v.Type() == reflect.TypeFor[time.Time]() {
		v.Set(reflect.ValueOf(noon().Add(time.Duration(*count) * 1001 * time.Microsecond)))
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), count)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), count)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), count)
		fill(v.Index(1), count)
	case reflect.String:
		v.SetString(fmt.Sprintf(`%d'; "Zoë" \ <🂡> $1`, *count))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(int64(*count))
	case reflect.Uint8, reflect.Uint32:
		v.SetUint(1<<v.Type().Bits() - uint64(*count))
	case reflect.Uint64:
		if v.Type() == reflect.TypeFor[storage.GameID]() {
			v.SetUint(-uint64(*count))
		} else {
			v.SetUint(1<<63 - uint64(*count))
		}
	default:
		panic("storetest cannot fill a " + v.Type().String())
	}
}
