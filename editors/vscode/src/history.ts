/** "History of this symbol": its commits in a quick pick, and what the chosen one did to it in a diff. */
import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { warningOf } from "./picker";
import type { Commit, Side } from "./protocol";
import type { Server } from "./server";
import { asLabel } from "./text";

const SCHEME = "whereat-history";
const texts = new Map<string, string>();

interface Item extends vscode.QuickPickItem {
  commit?: Commit;
}

export function provideHistory(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => texts.get(query) ?? "Run “History of this symbol” again to see this.",
  });
}

/** Of the selected lines, or else of the symbol at or around the cursor. */
export async function showHistory(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { start, end } = editor.selection;
  const params = {
    textDocument: { uri: editor.document.uri.toString() },
    position: { line: start.line, character: start.character },
    // A selection of whole lines ends at the start of the next.
    ...(end.line > start.line ? { end_line: end.line + (end.character > 0 ? 1 : 0) } : {}),
  };
  const { results, targets, gaps } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Reading history" },
    () => server.request("history", params),
  );
  const items: Item[] = results.map((commit) => ({
    commit,
    label: asLabel(commit.subject),
    description: commit.commit.slice(0, 10),
    detail: asLabel(`${commit.change} · ${commit.byline}`),
  }));
  const chosen = await vscode.window.showQuickPick<Item>([...gaps.map(warningOf), ...items], {
    title: asLabel(`History of ${targets.join(", ")}`),
    placeHolder: "Choose a commit to see its diff",
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!chosen?.commit) return;
  const { commit, subject, old, new: changed } = chosen.commit;
  await vscode.commands.executeCommand("vscode.diff", uriOf(old), uriOf(changed), `${commit.slice(0, 10)} ${subject}`);
}

/** Two symbols may share a commit and a file, so each text has a key of its own. */
function uriOf({ label, text }: Side): vscode.Uri {
  const query = createHash("sha256").update(text).digest("hex");
  texts.set(query, text);
  return vscode.Uri.from({ scheme: SCHEME, path: `/${label}`, query });
}
