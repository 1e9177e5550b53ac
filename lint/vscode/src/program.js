// Where the doc-check program is. This module needs no editor, so that it can be tested with Node alone.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const ON_WINDOWS = process.platform === "win32";
const NAME = ON_WINDOWS ? "doc-check.exe" : "doc-check";
const SCRIPTS_FOLDER = ON_WINDOWS ? "Scripts" : "bin";
const ENVIRONMENT_FOLDERS = [".venv", "venv", "env", ".conda"];

/** The absolute path of the program, or undefined. A setting that names nothing is never passed over in silence. */
function findProgram({ setting, folders, isTrusted, environment = process.env, home = os.homedir() }) {
  const trustedFolders = isTrusted ? folders : [];
  const installed = installFolders(environment, home);
  const candidates = setting
    ? namedBy(setting, trustedFolders, installed, home)
    : [...projectScripts(trustedFolders), ...installed].map((folder) => path.join(folder, NAME));
  // A tool such as direnv can put a folder of the workspace on PATH.
  const isAllowed = (file) => isTrusted || !folders.some((folder) => isWithin(file, folder));
  return candidates.find((file) => isExecutable(file) && isAllowed(file));
}

function namedBy(setting, folders, installed, home) {
  const written = setting.replace(/^~(?=[/\\])/, () => home).replace("${workspaceFolder}", ".");
  if (path.isAbsolute(written)) return [written];
  const isBareName = path.basename(written) === written;
  const file = ON_WINDOWS && !path.extname(written) ? `${written}.exe` : written;
  return (isBareName ? installed : folders).map((folder) => path.resolve(folder, file));
}

function projectScripts(folders) {
  return folders.flatMap((folder) => ENVIRONMENT_FOLDERS.map((name) => path.join(folder, name, SCRIPTS_FOLDER)));
}

function installFolders(environment, home) {
  const active = [environment.VIRTUAL_ENV, environment.CONDA_PREFIX].filter(Boolean);
  return [
    ...active.map((prefix) => path.join(prefix, SCRIPTS_FOLDER)),
    ...(environment.PATH ?? "").split(path.delimiter),
    // pipx and uv install here, and an editor that was started from the desktop often lacks it on PATH.
    path.join(home, ".local", "bin"),
  ].filter((folder) => path.isAbsolute(folder));
}

function isExecutable(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function isWithin(file, folder) {
  const holds = (inner, outer) => {
    const relative = path.relative(outer, inner);
    return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
  };
  return holds(file, folder) || (fs.existsSync(folder) && holds(fs.realpathSync(file), fs.realpathSync(folder)));
}

module.exports = { findProgram };
