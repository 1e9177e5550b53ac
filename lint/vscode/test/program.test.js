"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { findProgram } = require("../src/program");

const IN_PROJECT = "project/.venv/bin/doc-check";
const ON_PATH = "system/doc-check";
const BY_PIPX = "home/.local/bin/doc-check";

// Each case has the programs that exist, what else differs from a trusted workspace, and the program that is found.
const CASES = {
  "the project's environment comes first": [[IN_PROJECT, ON_PATH], {}, IN_PROJECT],
  "then PATH": [[ON_PATH, BY_PIPX], {}, ON_PATH],
  "then the folder that pipx uses": [[BY_PIPX], {}, BY_PIPX],
  "the setting wins": [[IN_PROJECT, "project/tools/dc"], { setting: "${workspaceFolder}/tools/dc" }, "project/tools/dc"],
  "the setting may start at home": [[ON_PATH, "home/dc"], { setting: "~/dc" }, "home/dc"],
  "a bare name is looked up on PATH": [[IN_PROJECT, ON_PATH], { setting: "doc-check" }, ON_PATH],
  "a wrong setting finds nothing": [[ON_PATH], { setting: "tools/dc" }, undefined],
  "an untrusted environment is passed over": [[IN_PROJECT, ON_PATH], { isTrusted: false }, ON_PATH],
  "so is an untrusted folder on PATH": [["project/bin/doc-check"], { isTrusted: false }, undefined],
  "which a trusted workspace may use": [["project/bin/doc-check"], {}, "project/bin/doc-check"],
  "a setting cannot lead into an untrusted workspace": [["project/dc"], { isTrusted: false, setting: "./dc" }, undefined],
};

for (const [title, [programs, changes, expected]] of Object.entries(CASES)) {
  test(title, (context) => {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), "doc-check-"));
    context.after(() => fs.rmSync(root, { recursive: true }));
    const under = (name) => path.join(root, name);
    for (const program of programs) {
      fs.mkdirSync(path.dirname(under(program)), { recursive: true });
      fs.writeFileSync(under(program), "", { mode: 0o755 });
    }
    const found = findProgram({
      setting: "",
      folders: [under("project")],
      isTrusted: true,
      environment: { PATH: [".", under("project/bin"), under("system")].join(path.delimiter) },
      home: under("home"),
      ...changes,
    });
    assert.equal(found, expected && under(expected));
  });
}
