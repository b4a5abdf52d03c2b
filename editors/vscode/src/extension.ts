/** The extension's entry point: wires the server to the commands and the status bar. */
import * as vscode from "vscode";
import { chooseRoot, find, findReferences, searchBranch, searchSelection, showImpact } from "./commands";
import { provideHistory, showHistory } from "./history";
import { installHooks, offerHooks } from "./hooks";
import { providePreviews } from "./preview";
import { type Kept, Results } from "./results";
import { provideRevisions } from "./revisions";
import { Server } from "./server";
import { StatusBar } from "./statusBar";
import { asMessage, showError } from "./text";

let running: Server | undefined;

async function start(server: Server): Promise<void> {
  try {
    await server.restart();
  } catch (error) {
    void vscode.window.showErrorMessage(asMessage(error), "Open settings", "Try again").then((choice) => {
      if (choice === "Try again") void start(server);
      else if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", "whereat.path");
    });
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server());
  const statusBar = new StatusBar();
  const tree = new Results();
  const commands: Record<string, (search?: Kept) => unknown> = {
    findDoc: () => find(server, tree, "Find doc about…", "docs"),
    findCode: () => find(server, tree, "Find code about…", "code"),
    searchSelection: () => searchSelection(server, tree),
    searchBranch: () => searchBranch(server, tree),
    impact: () => showImpact(server, tree),
    findReferences: () => findReferences(server),
    history: () => showHistory(server),
    installHooks: async () => {
      const root = await chooseRoot();
      if (root) await installHooks(root);
    },
    restart: () => start(server),
    refreshSearch: (search) => search && tree.refresh(search),
    dismissSearch: (search) => tree.dismiss(search),
    clearResults: () => tree.dismiss(),
  };
  context.subscriptions.push(
    statusBar,
    tree,
    providePreviews(server),
    provideRevisions(server),
    provideHistory(),
    server.onProblem((problem) => statusBar.setProblem(problem)),
    server.onStatus((status) => {
      statusBar.update(status);
      if (status.commit) offerHooks(status.root, context.globalState).catch(showError);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("whereat.path")) void start(server);
    }),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`whereat.${name}`, (search?: Kept) =>
        Promise.resolve(search).then(run).catch(showError),
      ),
    ),
  );
  // With no folder there is nothing to index, and adding the first one restarts the extension.
  if (vscode.workspace.workspaceFolders?.length) void start(server);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
