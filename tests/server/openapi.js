// Holds a response to schema/openapi.json. A field that the document does not describe is a fault.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";

import { reportSchema } from "../schema/report_schema.js";

export const openapi = JSON.parse(readFileSync(new URL("../../schema/openapi.json", import.meta.url), "utf8"));
const { schemas, responses } = openapi.components;
const named = (reference) => reference.split("/").at(-1);

// A schema that extends another by reference, written out as one.
function flattened({ $ref, ...own }) {
  const base = schemas[named($ref)].$ref ? flattened(schemas[named($ref)]) : schemas[named($ref)];
  const merged = base.properties && {
    properties: { ...base.properties, ...own.properties },
    required: [...base.required, ...(own.required ?? [])],
  };
  return { ...base, ...own, ...merged };
}

// Closes each object to fields that it does not name.
function strict(schema) {
  if (Array.isArray(schema)) return schema.map(strict);
  if (typeof schema !== "object") return schema;
  if (schema.$ref?.startsWith("#")) return strict(flattened(schema));
  const result = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, strict(value)]));
  return schema.required && schema.properties ? { ...result, additionalProperties: false } : result;
}

const ajv = new Ajv({ allowUnionTypes: true, formats: { "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/ } });
ajv.addSchema(reportSchema, "report.schema.json");
const validators = new Map();

export function holdToOpenApi(method, path, { status, headers, json }) {
  const bare = path.split("?")[0];
  const operations = openapi.paths[bare] ?? openapi.paths[bare.replace(/(?<=\/workloads\/).+|[^/]+$/, "{id}")];
  const described = operations?.[method.toLowerCase()]?.responses;
  const what = `${status} for ${method} ${path}`;
  if (!described) return assert.ok(status >= 400, `${what} is of no described route`);

  const listed = described[status] ?? (status >= 400 && described.default);
  assert.ok(listed, `${what} is not described`);
  const { content } = listed.$ref ? responses[named(listed.$ref)] : listed;
  const type = headers["content-type"]?.split(";")[0];
  assert.ok(content ? content[type] : !type, `${what} is of type ${type}`);

  const schema = content?.[type].schema;
  if (!schema) return;
  if (!validators.has(schema)) validators.set(schema, ajv.compile(strict(schema)));
  const validate = validators.get(schema);
  if (!validate(json)) assert.fail(`${what}: ${JSON.stringify(validate.errors)}`);
}
