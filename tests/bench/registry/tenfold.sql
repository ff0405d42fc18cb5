-- Repeats each report nine times, under other ids and submitters. It is many times quicker than importing.
PRAGMA main.journal_mode = MEMORY;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -200000;
CREATE TEMP TABLE copies AS
  SELECT value AS copy, value * (SELECT max(seq) FROM reports) AS shift FROM generate_series(1, 9);
CREATE TEMP TABLE first_reports AS SELECT * FROM reports;

INSERT INTO reports
  SELECT seq + shift, printf('%08x', copy) || substr(id, 9), received, submitter || '-' || copy, delete_hash, visible
  FROM copies CROSS JOIN first_reports;
INSERT INTO bodies SELECT seq + shift, zstd FROM copies CROSS JOIN original.bodies;
INSERT INTO runs
  SELECT driver, seq + shift, printf('%08x', copy) || substr(report_id, 9), device, format, submitter || '-' || copy,
         trusted, received, label, created, authority, repeats_entry, measured, coverage, suites, app_loadable,
         sustained_ratio, sustained_device
  FROM original.runs CROSS JOIN copies;
INSERT INTO descriptions
  SELECT driver, seq + shift, entry, entry_group, model, chip, vendor, api, type, kind, unplaced, known_model, driver_id,
         family, release_kind, release, os_build, os_build_date, power_mode, runtime, tool, name, reported_vendor,
         reported_driver, version, device_version, compute_units, clock_mhz, memory_bytes, host_kind, host_maker,
         host_model, module, soc, os, os_version, arch, unit_properties, traits_digest
  FROM original.descriptions CROSS JOIN copies;
INSERT INTO outcomes
  SELECT driver, seq + shift, workload, revision, status, value * (1 + copy / 1000.0), noise, shortened, metrics, detail
  FROM original.runs CROSS JOIN copies CROSS JOIN original.outcomes USING (driver, seq);
UPDATE catalog SET reports = 10 * reports;
