/** The commands of the palette that search. */
import * as vscode from "vscode";
import { locationOf, pickFrom, pickLive } from "./picker";
import type { Server } from "./server";
import { asLabel } from "./text";

const SEARCH_LIMIT = 20;

/** The active editor's folder, or the only one, or the one that the user picks. */
export async function chooseRoot(): Promise<string | undefined> {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error("No folder is open. Open a git repository.");
  const active = vscode.window.activeTextEditor?.document.uri;
  const folder =
    (active && vscode.workspace.getWorkspaceFolder(active)) ??
    (others.length > 0 ? await vscode.window.showWorkspaceFolderPick() : first);
  return folder?.uri.fsPath;
}

export function find(server: Server, title: string, scope: "docs" | "code"): void {
  pickLive(title, (query, token) => server.request("search", { query, scope, limit: SEARCH_LIMIT }, token));
}

export async function searchBranch(server: Server): Promise<void> {
  const root = await chooseRoot();
  if (!root) return;
  const { results } = await server.request("branches", { root });
  const items = results.map(({ name, commit, remote, current }) => ({
    name,
    label: `$(${remote ? "cloud" : "git-branch"}) ${asLabel(name)}`,
    description: commit.slice(0, 8) + (current ? " (checked out)" : ""),
  }));
  const branch = (await vscode.window.showQuickPick(items, { title: "Search which branch?" }))?.name;
  if (!branch) return;
  pickLive(`Search ${branch}`, (query, token) =>
    server.request("search", { root, branch, query, limit: SEARCH_LIMIT }, token),
  );
}

export async function showImpact(server: Server): Promise<void> {
  const root = await chooseRoot();
  if (root) await pickFrom("Impact of this branch", (token) => server.request("branchImpact", { root }, token));
}

export async function findReferences(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { uri } = editor.document;
  const at = editor.selection.active;
  const params = {
    textDocument: { uri: uri.toString() },
    position: { line: at.line, character: at.character },
    include_definition: true,
  };
  const { results } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Finding references" },
    () => server.request("references", params),
  );
  if (results.length === 0) return void vscode.window.showInformationMessage("Whereat: No references found.");
  await vscode.commands.executeCommand("editor.action.showReferences", uri, at, results.map(locationOf));
}
