// The language server and the debugger are both the prometeu command. This only starts them.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

function command(): string {
  return vscode.workspace.getConfiguration("prometeu").get("path", "prometeu");
}

const adapters: vscode.DebugAdapterDescriptorFactory = {
  createDebugAdapterDescriptor: (session) =>
    new vscode.DebugAdapterExecutable(command(), ["dap"], { cwd: session.workspaceFolder?.uri.fsPath }),
};

// With no launch.json, F5 plays the open folder, or else the open file.
const configurations: vscode.DebugConfigurationProvider = {
  resolveDebugConfiguration: (folder, given) =>
    given.type ? given : { type: "prometeu", request: "launch", name: "Play", program: folder ? "${workspaceFolder}" : "${file}" },
};

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const files = vscode.workspace.createFileSystemWatcher("**/{src/**,assets/**,prometeu.json}");
  const client = new LanguageClient("prometeu", "Prometeu", { command: command(), args: ["lsp"] }, {
    documentSelector: [{ scheme: "file", language: "pbs" }],
    synchronize: { fileEvents: files },
  });
  context.subscriptions.push(
    files,
    client,
    vscode.debug.registerDebugAdapterDescriptorFactory("prometeu", adapters),
    vscode.debug.registerDebugConfigurationProvider("prometeu", configurations),
  );
  await client.start();
}
