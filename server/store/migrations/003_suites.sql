-- The suites whose tests reports may hold: names and digests, and no source or data. Like the reports, these
-- are not derived.

CREATE TABLE suites (
  name TEXT PRIMARY KEY,
  owner TEXT NOT NULL -- token:NAME, or empty if it has only been published without a token
) WITHOUT ROWID;

-- Every version of each test that has been published.
CREATE TABLE suite_tests (
  suite TEXT NOT NULL,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  timed INTEGER NOT NULL,
  place INTEGER, -- in the latest version of the suite, or NULL if it is not in that
  PRIMARY KEY (suite, name, digest)
) WITHOUT ROWID;

-- The catalog's `change` when a suite was last published or hidden.
ALTER TABLE catalog ADD COLUMN suites_change INTEGER NOT NULL DEFAULT 0;
