-- +goose Up
ALTER TABLE rivalries ADD COLUMN settled timestamptz; -- of its latest challenge

-- Leads a user's deletion to the invitation markers that name them.
CREATE INDEX markers_by_invitee ON markers (name) WHERE starts_with(name, 'invitation/');

-- One row, with the time by which data expires. It is NULL until it starts.
CREATE TABLE retention (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    at        timestamptz
);
INSERT INTO retention DEFAULT VALUES;

-- Some providers grant every new table to the roles of a public HTTP API. Row
-- security without a policy leaves the rows to their owner, even after a restore
-- has renewed those grants. It does not stop TRUNCATE, so they are revoked too.
-- +goose StatementBegin
DO $$
DECLARE
    own_table regclass;
    role_name text;
BEGIN
    FOREACH own_table IN ARRAY ARRAY[
        'players', 'servers', 'visits', 'bulletins', 'dailies', 'games', 'challenges', 'markers',
        'ledgers', 'results', 'tallies', 'totals', 'scores', 'rungs', 'rivalries',
        'deletions', 'deletions_to_repeat', 'leases', 'retention', 'solitaire_migrations'
    ]::regclass[] LOOP
        EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', own_table);
        FOR role_name IN
            SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
            FROM pg_class, pg_default_acl, aclexplode(defaclacl)
            WHERE pg_class.oid = own_table AND defaclrole = relowner AND defaclobjtype = 'r' AND grantee <> relowner
        LOOP
            EXECUTE format('REVOKE ALL ON %s FROM %s', own_table, role_name);
        END LOOP;
    END LOOP;
END
$$;
-- +goose StatementEnd
