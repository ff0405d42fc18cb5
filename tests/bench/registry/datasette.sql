-- The device list as one table, with an index for each way that the benchmark filters and sorts it.
CREATE TABLE devices (
  id TEXT PRIMARY KEY, name TEXT, api TEXT, kind TEXT, type TEXT, support TEXT, vendor TEXT, driver TEXT,
  version TEXT, reports INTEGER, updated TEXT, vector_add REAL, fp32 REAL, median3 REAL
);
INSERT INTO devices
SELECT value ->> 'id', value ->> 'name', value ->> 'api', value ->> 'kind', value ->> 'type', value ->> 'support',
       value ->> 'vendor', value ->> 'driver', value ->> 'version', value ->> 'reports', value ->> 'updated',
       value ->> '$.figures.vector_add', value ->> '$.figures.fp32', value ->> '$.figures.median3'
FROM json_each(CAST(readfile('items.json') AS TEXT));

CREATE INDEX by_vector_add ON devices (vendor, support, vector_add);
CREATE INDEX by_fp32 ON devices (vendor, support, fp32);
CREATE INDEX by_median3 ON devices (vendor, support, median3);
CREATE INDEX by_reports ON devices (vendor, support, reports);
ANALYZE;
