//go:build unix

package postgres

import (
	"strings"
	"testing"
	"time"

	"solitaire/storage"
	"solitaire/storage/postgres/pgtest"
	"solitaire/storage/storetest"
)

// open returns a store that a busy machine will not time out.
func open(t testing.TB, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	s.timeout = time.Minute
	t.Cleanup(func() { s.Close() })
	return s
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestPostgres shares one server among the tests that do not stop it.
func TestPostgres(t *testing.T) {
	server := pgtest.Start(t, "deadlock_timeout=100ms")
	for name, test := range map[string]func(*testing.T, *pgtest.Server){
		"Contract":                                    testContract,
		"ContractBehindPgBouncer":                     testContractBehindPgBouncer,
		"ProcessesStartTogether":                      testProcessesStartTogether,
		"ANewerSchemaIsRefused":                       testANewerSchemaIsRefused,
		"NoErrorHasThePassword":                       testNoErrorHasThePassword,
		"Open_ReadsSchema1Whole":                      testOpenReadsSchema1Whole,
		"Open_AcceptsProvidersURLs":                   testOpenAcceptsProvidersURLs,
		"Open_StartsRetentionTimeAtLastPlay":          testOpenStartsRetentionTimeAtLastPlay,
		"Open_LateReplayKeepsNewerRecords":            testLateReplayKeepsNewerRecords,
		"OtherRole_NeedsBypassRLSAndAnUpgradedSchema": testOtherRoleNeedsBypassRLSAndAnUpgradedSchema,
		"Tables_AreClosedToDefaultGrants":             testTablesAreClosedToDefaultGrants,
		"Reader_ChangesNothing":                       testReaderChangesNothing,
		"CorruptGame_BlocksNoExportOrDeletion":        testCorruptGameBlocksNoExportOrDeletion,
		"RoundTrips":                                  testRoundTrips,
		"ARushIsNotAnOutage":                          testARushIsNotAnOutage,
		"ADeadNetwork":                                testADeadNetwork,
		"ALostAnswerIsNotWrittenTwice":                testALostAnswerIsNotWrittenTwice,
		"AMoveWaitsForNoServerRow":                    testAMoveWaitsForNoServerRow,
		"ADamagedGameIsReportedOnce":                  testADamagedGameIsReportedOnce,
		"AResetLedgerIsSweptAway":                     testAResetLedgerIsSweptAway,
		"DeletionsSurviveARestore":                    testDeletionsSurviveARestore,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

// runContract empties and reuses databases, which is much quicker than making them.
func runContract(t *testing.T, database func() string) {
	suite := t
	var spare []*Store
	storetest.Run(t, func(t *testing.T) storage.Store {
		if len(spare) == 0 {
			spare = append(spare, open(suite, database()))
		}
		s := spare[0]
		spare = spare[1:]
		t.Cleanup(func() {
			_, err := s.pool.Exec(suite.Context(), `DELETE FROM games; DELETE FROM challenges; DELETE FROM markers; DELETE FROM visits; DELETE FROM players;
				DELETE FROM servers; DELETE FROM bulletins; DELETE FROM dailies; DELETE FROM ledgers; DELETE FROM deletions; DELETE FROM leases;
				UPDATE retention SET at = NULL`)
			check(t, err)
			spare = append(spare, s)
		})
		return s
	})
}

func testContract(t *testing.T, server *pgtest.Server) {
	t.Parallel()
	runContract(t, func() string { return server.Database(t) + "&default_query_exec_mode=cache_statement" })
}

func testContractBehindPgBouncer(t *testing.T, server *pgtest.Server) {
	t.Parallel()
	bouncer := server.Bouncer(t, 4)
	runContract(t, func() string { return strings.Replace(server.Database(t), server.Address(), bouncer, 1) })
}
