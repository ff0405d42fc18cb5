// The published report schema, compiled by a validator that shares no code with the reader.
// As a command: node tests/schema/report_schema.js REPORT...   (exits 1 if one is invalid)
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Ajv from "ajv/dist/2020.js";

export const reportSchema = JSON.parse(readFileSync(new URL("../../schema/report.schema.json", import.meta.url), "utf8"));

const ajv = new Ajv({ allowUnionTypes: true });
const validate = ajv.compile(reportSchema);

// What is wrong with the report, or "" if it is valid.
export const schemaFault = (report) => (validate(report) ? "" : ajv.errorsText(validate.errors, { dataVar: "report" }));

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = process.argv.slice(2);
  for (const file of files.length ? files : [0]) {
    const fault = schemaFault(JSON.parse(readFileSync(file, "utf8")));
    console.log(`${file || "standard input"}: ${fault || "valid"}`);
    if (fault) process.exitCode = 1;
  }
}
