-- The catalog's blobs give way to plain rows. These are derived from the visible reports, and the server
-- fills them in before it listens. docs/architecture.md explains the nouns.

DROP TABLE records;
DROP TABLE sightings;
DROP TABLE votes;
UPDATE catalog SET signature = '';

-- One driver on one entry. When its last run goes, the row loses its names and stays to tell the server so.
CREATE TABLE drivers (
  id INTEGER PRIMARY KEY,
  entry TEXT,
  driver_id TEXT,
  change INTEGER NOT NULL, -- the catalog's `change` when its runs last changed
  UNIQUE (entry, driver_id)
);
CREATE INDEX drivers_by_change ON drivers (change);

-- What one report (`seq`) says about one driver: who sent it, and what it covers.
CREATE TABLE runs (
  driver INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  report_id TEXT NOT NULL,
  device INTEGER NOT NULL,
  format INTEGER NOT NULL,
  submitter TEXT NOT NULL,
  trusted INTEGER NOT NULL,
  received INTEGER NOT NULL,
  label TEXT NOT NULL,
  created REAL NOT NULL,
  authority TEXT NOT NULL,
  repeats_entry INTEGER NOT NULL,
  measured INTEGER NOT NULL,
  coverage TEXT NOT NULL,
  suites TEXT NOT NULL,
  app_loadable INTEGER,
  sustained_ratio REAL,
  sustained_device INTEGER NOT NULL,
  PRIMARY KEY (driver, seq)
) WITHOUT ROWID;
CREATE INDEX runs_by_report ON runs (seq);

-- What the run says that the device is. Its traits stay in the report.
CREATE TABLE descriptions (
  driver INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  entry TEXT, entry_group TEXT, model TEXT, chip TEXT, vendor TEXT,
  api TEXT, type TEXT, kind TEXT, unplaced INTEGER, known_model INTEGER,
  driver_id TEXT, family TEXT, release_kind TEXT, release TEXT,
  os_build TEXT, os_build_date TEXT, power_mode TEXT, runtime TEXT,
  tool TEXT, name TEXT, reported_vendor TEXT, reported_driver TEXT, version TEXT, device_version TEXT,
  compute_units INTEGER, clock_mhz INTEGER, memory_bytes INTEGER,
  host_kind TEXT, host_maker TEXT, host_model TEXT, module TEXT, soc TEXT, os TEXT, os_version TEXT, arch TEXT,
  unit_properties TEXT, -- a JSON object
  traits_digest TEXT,
  PRIMARY KEY (driver, seq)
) WITHOUT ROWID;

-- How each workload went in the run.
CREATE TABLE outcomes (
  driver INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  workload TEXT NOT NULL,
  revision INTEGER NOT NULL,
  status TEXT NOT NULL,
  value REAL,
  noise REAL,
  shortened INTEGER NOT NULL,
  metrics TEXT, -- a JSON object
  detail TEXT NOT NULL,
  PRIMARY KEY (driver, seq, workload, revision)
) WITHOUT ROWID;
