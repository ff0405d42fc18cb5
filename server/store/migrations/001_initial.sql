-- The truth: reports, who may send them, and what the operator has hidden.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE reports (
  seq INTEGER PRIMARY KEY AUTOINCREMENT, -- the order of arrival, which decides what is "latest"
  id TEXT NOT NULL UNIQUE,
  received INTEGER NOT NULL,
  submitter TEXT NOT NULL,               -- token:NAME, address:KEYED_HASH or import
  delete_hash TEXT NOT NULL,             -- SHA-256 of the delete token
  visible INTEGER NOT NULL               -- neither hidden nor from a blocked submitter
);

-- Apart, so that scanning the reports stays quick.
CREATE TABLE bodies (seq INTEGER PRIMARY KEY, zstd BLOB NOT NULL);

CREATE TABLE tokens (
  name TEXT PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  created INTEGER NOT NULL,
  revoked INTEGER NOT NULL
) WITHOUT ROWID;

-- A row outlives its report, so that withdrawing and posting again does not bring the report back.
CREATE TABLE hidden (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE blocked (submitter TEXT PRIMARY KEY) WITHOUT ROWID;

-- The catalog: derived from the visible reports, and made again whenever its signature is not the server's.

CREATE TABLE catalog (
  signature TEXT NOT NULL,
  epoch INTEGER NOT NULL,  -- new with each rebuild
  change INTEGER NOT NULL, -- rises with each commit
  reports INTEGER NOT NULL
);
INSERT INTO catalog VALUES ('', 0, 0, 0);

-- One driver on one entry. When its last report goes, an empty row stays to tell the server so.
CREATE TABLE records (
  id INTEGER PRIMARY KEY,
  key TEXT UNIQUE,
  change INTEGER NOT NULL,
  counts BLOB,
  tally BLOB,
  trusted_tally BLOB
);
CREATE INDEX records_by_change ON records (change);

CREATE TABLE sightings (
  record INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  submitter TEXT NOT NULL,
  ranks BLOB NOT NULL, -- what the report has evidence on
  PRIMARY KEY (record, seq)
) WITHOUT ROWID;

CREATE TABLE votes (
  record INTEGER NOT NULL,
  submitter TEXT NOT NULL,
  standing INTEGER NOT NULL,
  seq INTEGER NOT NULL, -- of the submitter's latest report
  vote BLOB NOT NULL,
  UNIQUE (record, submitter)
);
CREATE INDEX votes_by_recency ON votes (record, standing, seq);
