/** Quick picks of hits, which preview the one under the cursor. */
import * as vscode from "vscode";
import type { Answer, Hit } from "./protocol";
import { asLabel, asMessage } from "./text";

const TYPING_PAUSE_MS = 60;
const DETAIL_LENGTH = 200;

interface Item extends vscode.QuickPickItem {
  location?: vscode.Location;
}

export function locationOf({ uri, range: { start, end } }: Hit): vscode.Location {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  return new vscode.Location(vscode.Uri.parse(uri), range);
}

/** Ask again as the user types, and show the hits in the order given. */
export function pickLive(
  title: string,
  ask: (query: string, token: vscode.CancellationToken) => Promise<Answer>,
): void {
  const picker = openPicker(title, "Describe it in your own words");
  let asking = new vscode.CancellationTokenSource();

  async function refresh(query: string, token: vscode.CancellationToken): Promise<void> {
    await new Promise((resume) => setTimeout(resume, TYPING_PAUSE_MS));
    const answered = ask(query, token);
    const items = await answered.then(itemsOf, itemsOfError);
    const corrected = await answered.then(({ corrections }) => Object.values(corrections ?? {}), () => []);
    if (token.isCancellationRequested) return;
    picker.title = corrected.length > 0 ? `${title} (spelling corrected to ${corrected.join(", ")})` : title;
    picker.items = items.map((item) => ({ ...item, alwaysShow: true }));
    picker.busy = false;
  }

  picker.onDidChangeValue((query) => {
    asking.cancel();
    asking = new vscode.CancellationTokenSource();
    picker.busy = query.trim() !== "";
    if (picker.busy) void refresh(query, asking.token);
    else picker.items = [];
  });
  picker.onDidHide(() => asking.cancel());
}

/** Show one answer, which typing narrows. */
export async function pickFrom(
  title: string,
  ask: (token: vscode.CancellationToken) => Promise<Answer>,
): Promise<void> {
  const picker = openPicker(title, "Filter by name or path");
  const asking = new vscode.CancellationTokenSource();
  picker.onDidHide(() => asking.cancel());
  picker.matchOnDescription = picker.matchOnDetail = picker.busy = true;
  const answered = ask(asking.token).then(
    (answer) => {
      const gaps = [...(answer.truncated ? ["The list was cut"] : []), ...(answer.gaps ?? [])];
      return [...itemsOf(answer), ...gaps.map((gap) => notice("warning", gap))];
    },
    itemsOfError,
  );
  picker.items = await answered;
  picker.busy = false;
}

function itemsOf({ results, pending }: Answer): Item[] {
  const items: Item[] = results.map((hit) => ({
    label: asLabel(hit.title),
    description: asLabel(`${hit.path}:${hit.line}`),
    detail: asLabel(hit.note ?? excerpt(hit)).slice(0, DETAIL_LENGTH),
    location: locationOf(hit),
  }));
  if (pending.files > 0) return [...items, notice("sync", `${pending.files} files are not indexed yet`)];
  return items.length > 0 ? items : [notice("info", "Nothing found")];
}

/** A section's text starts with its heading and underline, which the label shows already. */
function excerpt({ kind, text }: Hit): string {
  return kind === "heading" ? text.replace(/^.*\n([-=~^]+\n)?/, "") : text;
}

function itemsOfError(error: unknown): Item[] {
  return [notice("error", asMessage(error))];
}

function notice(icon: string, text: string): Item {
  return { label: `$(${icon}) ${asLabel(text)}` };
}

function openPicker(title: string, placeholder: string): vscode.QuickPick<Item> {
  const before = vscode.window.activeTextEditor;
  const placeBefore = { viewColumn: before?.viewColumn, selection: before?.selection };
  // `sortByLabel` is not in the published types. Left on, it lifts the labels that hold the typed letters.
  const picker = Object.assign(vscode.window.createQuickPick<Item>(), { title, placeholder, sortByLabel: false });
  let chosen: vscode.Location | undefined;
  // One at a time, or a slow preview would land on top of the choice.
  let showing: Thenable<unknown> = Promise.resolve();
  const show = (next: () => Thenable<unknown> | undefined) => {
    showing = showing.then(next).then(undefined, (error: unknown) => {
      void vscode.window.showErrorMessage(asMessage(error));
    });
  };

  picker.onDidChangeActive(([item]) => {
    show(() => (item?.location && item === picker.activeItems[0] ? reveal(item.location, true) : undefined));
  });
  picker.onDidAccept(() => {
    chosen = picker.activeItems[0]?.location;
    if (chosen) picker.hide();
  });
  picker.onDidHide(() => {
    picker.dispose();
    show(() => {
      if (chosen) return reveal(chosen, false);
      return before && vscode.window.showTextDocument(before.document, placeBefore);
    });
  });
  picker.show();
  return picker;
}

async function reveal({ uri, range }: vscode.Location, preview: boolean): Promise<void> {
  // The cursor alone: a selection left by a preview would be lost to the next key.
  const selection = new vscode.Range(range.start, range.start);
  const editor = await vscode.window.showTextDocument(uri, { preview, preserveFocus: preview, selection });
  // The quick pick covers the top of the editor.
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenter);
}
