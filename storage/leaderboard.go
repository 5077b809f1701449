package storage

// Period says what a leaderboard ranks. The values are stored.
type Period string

// The periods.
const (
	Day      Period = "day"   // one daily, by merit
	Week     Period = "week"  // daily points, Monday to Sunday
	Month    Period = "month" // daily points
	AllTime  Period = "all"   // daily points
	MostWins Period = "wins"  // wins in dailies and ordinary games
)

// Leaderboard names one ranking in a scope.
type Leaderboard struct {
	Period Period `json:"Period"`
	Rules  string `json:"Rules"` // for MostWins, "" means every game
	Date   Date   `json:"Date"`  // any date in the period
}

// Start returns the first date of the period, or 0 if it has none.
func (l Leaderboard) Start() Date {
	switch l.Period {
	case Day:
		return l.Date
	case Week:
		return l.Date.Monday()
	case Month:
		return l.Date.FirstOfMonth()
	}
	return 0
}

// Score is what a result adds to its player on one leaderboard. Even 0 puts them on it.
type Score struct {
	Board  Leaderboard
	Points int
}

// Scores lists what a result adds to the leaderboards.
func (r Result) Scores() (scores []Score) {
	if r.Outcome == Won {
		scores = append(scores, Score{Leaderboard{Period: MostWins}, 1}, Score{Leaderboard{Period: MostWins, Rules: r.Rules}, 1})
	}
	if r.Date == 0 {
		return scores
	}
	scores = append(scores, Score{Leaderboard{Day, r.Rules, r.Date}, r.Merit()})
	if r.Outcome != Playing {
		for _, period := range []Period{Week, Month, AllTime} {
			scores = append(scores, Score{Leaderboard{period, r.Rules, r.Date}, r.Points()})
		}
	}
	return scores
}

// Standing is a player's row on a leaderboard. Equal scores share a place.
type Standing struct {
	Person        // named as in their visit to the scope
	Place  int    `json:"Place"`
	Score  int    `json:"Score"`
	Result Result `json:"Result"` // on a Day leaderboard
}

// Standings is one page of a leaderboard.
type Standings struct {
	Rows    []Standing `json:"Rows"`
	Page    int        `json:"Page"` // from 0
	Players int        `json:"Players"`
	Leaders int        `json:"Leaders"` // how many share first place
	Own     *Standing  `json:"Own"`     // the viewer's row, if they have one
}

// Rung counts the players who have one score.
type Rung struct{ Score, Players int }

// Ladder is a leaderboard's distinct scores, the highest first. Places are
// found on it, so that their cost does not grow with the players.
type Ladder []Rung

// Place returns the place that a score holds.
func (l Ladder) Place(score int) int {
	place := 1
	for _, rung := range l {
		if rung.Score <= score {
			break
		}
		place += rung.Players
	}
	return place
}

// Page returns a page without its rows. They begin with the players who have
// the score from, less the first skip of those.
func (l Ladder) Page(page, pageSize int) (s Standings, from, skip int) {
	if len(l) == 0 {
		return s, 0, 0
	}
	s.Leaders = l[0].Players
	for _, rung := range l {
		s.Players += rung.Players
	}
	s.Page = max(0, min(page, (s.Players-1)/pageSize))
	skip = s.Page * pageSize
	for _, rung := range l {
		from = rung.Score
		if skip < rung.Players {
			break
		}
		skip -= rung.Players
	}
	return s, from, skip
}
