/** The commands of the palette that search. */
import * as vscode from "vscode";
import { pickFrom, pickLive, type Search } from "./picker";
import type { Results } from "./results";
import { locationOf } from "./rows";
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

function searchWith(server: Server, params: object): Search {
  return (query, trustWatcher, token) =>
    server.request("search", { ...params, query, limit: SEARCH_LIMIT, trust_watcher: trustWatcher }, token);
}

export function find(server: Server, tree: Results, title: string, scope: "docs" | "code"): void {
  pickLive(title, searchWith(server, { scope }), tree);
}

/** The selected text, which may be a whole stack trace, or else the word at the cursor. */
export async function searchSelection(server: Server, tree: Results): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const selection = editor?.selection;
  const range = selection?.isEmpty ? editor?.document.getWordRangeAtPosition(selection.active) : selection;
  const query = range && editor?.document.getText(range).trim();
  if (!query) throw new Error("Select some text first, or put the cursor on a word.");
  await tree.keep(query, () => searchWith(server, {})(query, false));
}

export async function searchBranch(server: Server, tree: Results): Promise<void> {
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
  pickLive(`Search ${branch}`, searchWith(server, { root, branch }), tree);
}

export async function showImpact(server: Server, tree: Results): Promise<void> {
  const root = await chooseRoot();
  if (!root) return;
  await pickFrom("Impact of this branch", (token) => server.request("branchImpact", { root }, token), tree);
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
  const { results, gaps } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Finding references" },
    () => server.request("references", params),
  );
  if (results.length > 0) {
    await vscode.commands.executeCommand("editor.action.showReferences", uri, at, results.map(locationOf));
  } else if (gaps.length === 0) {
    // The server has shown the gaps, which this would contradict.
    void vscode.window.showInformationMessage("Whereat: No references found.");
  }
}
