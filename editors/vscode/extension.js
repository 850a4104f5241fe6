// Starts `allocmatch lsp` for C and C++ files. The server does all the rest.
"use strict";

const vscode = require("vscode");
const { LanguageClient, State } = require("vscode-languageclient/node");

const documentSelector = ["c", "cpp"].map((language) => ({ scheme: "file", language }));

async function startClient(outputChannel) {
  const settings = vscode.workspace.getConfiguration("allocmatch");
  const server = { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] };
  const client = new LanguageClient("allocmatch", "allocmatch", server, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot start "${server.command}". Install allocmatch, or set allocmatch.path.`);
  }
  return client;
}

async function stopClient(client) {
  if (client.state === State.Running) {
    await client.stop();
  }
}

exports.activate = (context) => {
  const outputChannel = vscode.window.createOutputChannel("allocmatch");
  // A chain of promises, so that restarts never overlap.
  let client = startClient(outputChannel);
  const restart = () => {
    client = client.then(stopClient).catch(() => {}).then(() => startClient(outputChannel));
  };
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("allocmatch.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("allocmatch") && restart()),
    { dispose: () => client.then(stopClient) },
  );
};
