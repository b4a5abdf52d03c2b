/** The extension's entry point: wires the server to the commands and the status bar. */
import * as vscode from "vscode";
import { chooseRoot, find, findReferences, searchBranch, showImpact } from "./commands";
import { provideHistory, showHistory } from "./history";
import { installHooks, offerHooks } from "./hooks";
import { provideRevisions } from "./revisions";
import { Server } from "./server";
import { StatusBar } from "./statusBar";
import { asMessage } from "./text";

let running: Server | undefined;

function showError(error: unknown): void {
  void vscode.window.showErrorMessage(asMessage(error));
}

async function start(server: Server, statusBar: StatusBar): Promise<void> {
  try {
    await server.restart();
  } catch (error) {
    statusBar.showProblem(asMessage(error));
    void vscode.window.showErrorMessage(asMessage(error), "Open settings", "Try again").then((choice) => {
      if (choice === "Try again") void start(server, statusBar);
      else if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", "whereat.path");
    });
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server());
  const statusBar = new StatusBar();
  const commands: Record<string, () => unknown> = {
    findDoc: () => find(server, "Find doc about…", "docs"),
    findCode: () => find(server, "Find code about…", "code"),
    searchBranch: () => searchBranch(server),
    impact: () => showImpact(server),
    findReferences: () => findReferences(server),
    history: () => showHistory(server),
    installHooks: async () => {
      const root = await chooseRoot();
      if (root) await installHooks(root);
    },
    restart: () => start(server, statusBar),
  };
  context.subscriptions.push(
    statusBar,
    provideRevisions(server),
    provideHistory(),
    server.onStatus((status) => {
      statusBar.update(status);
      if (status.commit) offerHooks(status.root, context.globalState).catch(showError);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("whereat.path")) void start(server, statusBar);
    }),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`whereat.${name}`, () => Promise.resolve().then(run).catch(showError)),
    ),
  );
  // With no folder there is nothing to index, and adding the first one restarts the extension.
  if (vscode.workspace.workspaceFolders?.length) void start(server, statusBar);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
