package storage

import "time"

// ComputeRetentionTime returns the time by which data expires: stored, moved
// towards now by at most maxStep. So a wrong clock costs at most maxStep, and
// time during which nobody could play is made up only gradually.
func ComputeRetentionTime(stored, now time.Time, maxStep time.Duration) time.Time {
	if stored.IsZero() {
		stored = now
	}
	step := min(max(now.Sub(stored), -maxStep), maxStep)
	return stored.Add(step).Truncate(time.Microsecond).UTC()
}
