//go:build unix

package solver

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"solitaire/engine"
)

// race has a peer and this solver take turns at the deals, so many at a time, so
// that they meet the same load. The peer returns its verdicts and its processor time.
func race(b *testing.B, rules engine.Rules, batch int, peer func(first, last int) ([]Verdict, time.Duration)) {
	s, end := New(benchMemory), *firstDeal+*dealCount
	var ours, theirs time.Duration
	decided, peerDecided := 0, 0
	for first := *firstDeal; first < end; first += batch {
		verdicts, took := peer(first, min(first+batch, end)-1)
		theirs += took
		for i, want := range verdicts {
			got, took := solveInTime(b.Context(), s, rules, first+i)
			ours += took
			if got != Undecided {
				decided++
			}
			if want != Undecided {
				peerDecided++
			}
			if got != want && got != Undecided && want != Undecided {
				b.Errorf("deal %d is %v, but the peer says %v", first+i, got, want)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percent(decided, *dealCount), "%decided")
	b.ReportMetric(percent(peerDecided, *dealCount), "%peer-decided")
	b.ReportMetric(ours.Seconds()*1000/float64(*dealCount), "ms/deal")
	b.ReportMetric(theirs.Seconds()*1000/float64(*dealCount), "peer-ms/deal")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "times-as-fast")
}

func runPeer(b *testing.B, program string, args ...string) (output string, took time.Duration) {
	if _, err := exec.LookPath(program); err != nil {
		b.Skipf("%s is not on the PATH", program)
	}
	peer := exec.CommandContext(b.Context(), program, args...)
	out, err := peer.CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %v: %s", peer, err, out)
	}
	return string(out), peer.ProcessState.UserTime() + peer.ProcessState.SystemTime()
}

// Debian has the program in freecell-solver-bin. It names only the deals that it
// does not win, and with these settings that is no proof.
func BenchmarkAgainstFreecellSolver(b *testing.B) {
	race(b, engine.FreeCell(), 2000, func(first, last int) (verdicts []Verdict, took time.Duration) {
		out, took := runPeer(b, "freecell-solver-range-parallel-solve", strconv.Itoa(first), strconv.Itoa(last), "1000000", "-l", "lg")
		for deal := first; deal <= last; deal++ {
			verdict := Winnable
			if strings.Contains(out, fmt.Sprintf("Unsolved Board No. %d ", deal)) || strings.Contains(out, fmt.Sprintf("Intractable Board No. %d ", deal)) {
				verdict = Undecided
			}
			verdicts = append(verdicts, verdict)
		}
		return verdicts, took
	})
}

// Solvitaire (github.com/thecharlesblake/Solvitaire) starts once a deal, and stops
// by the wall clock.
func BenchmarkAgainstSolvitaire(b *testing.B) {
	for _, rules := range []engine.Rules{engine.Streets(), engine.Castle(), engine.Stronghold()} {
		b.Run(rules.Key, func(b *testing.B) {
			rulesFile, dealFile := filepath.Join(b.TempDir(), "rules.json"), filepath.Join(b.TempDir(), "deal.json")
			aces := "none"
			if rules.AcesHome {
				aces = "all"
			}
			writeFile(b, rulesFile, fmt.Sprintf(`{"foundations": {"removable": true, "initial cards": %q}, "cells": {"count": %d}}`, aces, rules.Cells))
			race(b, rules, 1, func(deal, _ int) ([]Verdict, time.Duration) {
				writeFile(b, dealFile, solvitaireDeal(b, rules.Deal(engine.NumberedDeck(deal))))
				out, took := runPeer(b, "solvitaire", "--custom-rules", rulesFile, "--classify", "--streamliners", "smart-solvability", "--timeout", "1000", dealFile)
				fields := strings.Split(strings.TrimSpace(out), ", ")
				verdict, known := map[string]Verdict{"solved": Winnable, "unsolvable": Unwinnable, "timed-out": Undecided}[fields[len(fields)-1]]
				if !known {
					b.Fatalf("deal %d: %s", deal, out)
				}
				return []Verdict{verdict}, took
			})
		})
	}
}

func solvitaireDeal(b *testing.B, p engine.Position) string {
	piles := make([][]string, p.Piles())
	for pile := range p.Piles() {
		for _, c := range p.Cards(pile) {
			piles[pile] = append(piles[pile], strings.Replace(c.Code(), "T", "10", 1))
		}
	}
	deal, err := json.Marshal(map[string][][]string{"tableau piles": piles})
	if err != nil {
		b.Fatal(err)
	}
	return string(deal)
}

func writeFile(b *testing.B, name, text string) {
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
}
