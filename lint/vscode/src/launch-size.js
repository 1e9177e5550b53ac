// The status bar item that shows how much the agent loads at launch.
"use strict";

const vscode = require("vscode");

const REQUEST = "docCheck/launchSize";

class LaunchSize {
  #item = vscode.window.createStatusBarItem("docCheck.launchSize", vscode.StatusBarAlignment.Right);
  #files = [];

  constructor() {
    this.#item.name = "doc-check";
  }

  async update(client) {
    const document = vscode.window.activeTextEditor?.document.uri;
    const uri = document?.scheme === "file" ? document : vscode.workspace.workspaceFolders?.[0]?.uri;
    if (!uri || !client?.isRunning()) return;
    // A server that is older than this extension does not know the request.
    const answer = await client.sendRequest(REQUEST, { uri: uri.toString() }).catch(() => null);
    this.#files = answer?.files ?? [];
    if (this.#files.length === 0) {
      this.#item.hide();
      return;
    }
    const total = (key) => this.#files.reduce((sum, file) => sum + file[key], 0);
    const tooltip = `Claude Code loads ${size(total("lines"), total("tokens"))} at launch. Click to see the files.`;
    this.#show(`$(book) ${total("tokens").toLocaleString("en")} tokens at launch`, tooltip, "docCheck.showLaunchFiles");
  }

  showProblem(text, tooltip) {
    this.#show(`$(warning) doc-check: ${text}`, tooltip, "docCheck.restart");
  }

  async pickFile() {
    const choices = this.#files.map((file) => ({
      label: file.path.replaceAll("$(", "\\$("), // or part of a name could be drawn as an icon
      description: size(file.lines, file.tokens),
      uri: file.uri,
    }));
    const chosen = await vscode.window.showQuickPick(choices, { title: "What the agent loads at launch" });
    if (chosen) await vscode.window.showTextDocument(vscode.Uri.parse(chosen.uri));
  }

  dispose() {
    this.#item.dispose();
  }

  #show(text, tooltip, command) {
    Object.assign(this.#item, { text, tooltip, command });
    this.#item.show();
  }
}

function size(lines, tokens) {
  return `${lines.toLocaleString("en")} ${lines === 1 ? "line" : "lines"} (about ${tokens.toLocaleString("en")} tokens)`;
}

module.exports = { LaunchSize };
