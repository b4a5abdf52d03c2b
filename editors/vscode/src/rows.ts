/** What the quick picks and the tree show of a hit. */
import * as vscode from "vscode";
import type { Hit } from "./protocol";

const DETAIL_LENGTH = 200;

export function locationOf({ uri, range: { start, end } }: Hit): vscode.Location {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  return new vscode.Location(vscode.Uri.parse(uri), range);
}

/** Why the hit is listed, or else how it starts. */
export function detailOf({ note, kind, text }: Hit): string {
  // A section's text starts with its heading and underline, which the title shows already.
  return (note ?? (kind === "heading" ? text.replace(/^.*\n([-=~^]+\n)?/, "") : text)).slice(0, DETAIL_LENGTH);
}

/** Go to a hit, with the cursor alone: a selection would be lost to the next key. */
export async function reveal(
  { uri, range }: vscode.Location,
  options: vscode.TextDocumentShowOptions,
): Promise<void> {
  const selection = new vscode.Range(range.start, range.start);
  // `showTextDocument` keeps a document open for minutes after its tab, and other servers would list its symbols.
  await vscode.commands.executeCommand("vscode.openWith", uri, "default", { ...options, selection });
  const editor = vscode.window.activeTextEditor;
  // A quick pick covers the top of the editor.
  if (editor?.document.uri.path === uri.path) editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
}
