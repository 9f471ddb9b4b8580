// Holds the scenarios that are shipped, and those that the manual shows, to the JSON Schema.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import Ajv from "ajv";
import yaml from "js-yaml";

const root = fileURLToPath(new URL("../..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const schema = JSON.parse(read("schema/scenario.schema.json"));
const ajv = new Ajv();
const fits = ajv.compile(schema);
const header = { apiVersion: "muster/v1", kind: "Scenario" };

function filesIn(folder, ending) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(path, ending);
    return path.endsWith(ending) ? [path] : [];
  });
}

function expectToFit(documents) {
  assert.ok(documents.length > 10);
  const faults = documents.flatMap(([path, document]) =>
    fits(document) ? [] : [`${path}: ${ajv.errorsText(fits.errors)}`],
  );
  assert.deepEqual(faults, []);
}

test("the shipped scenarios fit", () => {
  const files = [...filesIn("scenarios", ".yaml"), ...filesIn("tests/known_answers", ".yaml")];
  expectToFit(files.flatMap((path) => yaml.loadAll(read(path)).map((each) => [path, each])));
});

test("the manual's examples of top-level keys fit", () => {
  const isTopLevel = (key) => key in schema.definitions.scenario.properties;
  const examples = [];
  for (const path of ["README.md", ...filesIn("docs", ".md")]) {
    for (const [, text] of read(path).matchAll(/^```yaml\n(.*?)^```/gms)) {
      // The documents after the first are Kubernetes objects.
      const [block] = yaml.loadAll(text);
      if (Object.keys(block).some(isTopLevel)) examples.push([path, { ...header, ...block }]);
    }
  }
  expectToFit(examples);
});

test("slips do not fit", () => {
  for (const slip of [
    { nodePool: [] },
    { horizon: 7 },
    { nodePools: [{ name: "a", count: -1 }] },
    { workloads: [{ name: "a", runtime: { lognormal: { median: "1h" } }, spark: {} }] },
    { extends: ["a.yaml"], horizon: "1d" },
  ]) {
    assert.equal(fits({ ...header, ...slip }), false, JSON.stringify(slip));
  }
});
