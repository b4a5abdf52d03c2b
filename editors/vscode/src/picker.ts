/**
 * Quick picks of hits, which preview the one under the cursor.
 *
 * A search as one types trusts the daemon's watcher. If the daemon says that it did not check the whole tree, a pause
 * in typing or Enter asks again with the full check. Enter always takes a hit of the query that is in the box.
 */
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { Preview } from "./preview";
import type { Answer, Hit } from "./protocol";
import type { Results } from "./results";
import { detailOf, locationOf, reveal } from "./rows";
import { asLabel, asMessage, showError } from "./text";

const BETWEEN_KEYS_MS = 60;
const PAUSE_MS = 400;
const KEEP: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("pin"), tooltip: "Keep these results open" };

interface Item extends vscode.QuickPickItem {
  hit?: Hit;
}

export type Search = (query: string, trustWatcher: boolean, token?: vscode.CancellationToken) => Promise<Answer>;

/** Ask again as the user types, and show the hits in the order given. */
export function pickLive(title: string, search: Search, results: Results): void {
  const picker = new Picker(title, "Describe it in your own words");
  const { box } = picker;
  let asking = new vscode.CancellationTokenSource();
  let shown = { query: "", checked: true };

  function askAnew(): vscode.CancellationToken {
    asking.cancel();
    asking = new vscode.CancellationTokenSource();
    return asking.token;
  }

  /** Returns whether the list is now of this query. */
  async function refresh(query: string, trustWatcher: boolean, token: vscode.CancellationToken): Promise<boolean> {
    const answer = token.isCancellationRequested ? undefined : await answerOf(search(query, trustWatcher, token));
    if (!answer || token.isCancellationRequested) return false;
    picker.list(answer, { narrows: false, keepsPlace: shown.query === query });
    shown = { query, checked: !answer.unchecked };
    return true;
  }

  async function follow(query: string, token: vscode.CancellationToken): Promise<void> {
    await sleep(BETWEEN_KEYS_MS);
    if (!(await refresh(query, true, token)) || shown.checked) return;
    await sleep(PAUSE_MS);
    await refresh(query, false, token);
  }

  async function accept(query: string): Promise<void> {
    const seen = shown.query === query ? picker.active() : undefined;
    if (!(seen && shown.checked) && !(await refresh(query, false, askAnew()))) return;
    // If the full check has taken the chosen hit away, the new list stays open.
    if (!seen || isSame(seen, picker.active())) picker.choose();
  }

  box.onDidChangeValue((query) => {
    const token = askAnew();
    box.busy = query.trim() !== "";
    if (box.busy) void follow(query, token);
    else picker.clear();
  });
  box.onDidAccept(() => {
    if (box.value.trim()) void accept(box.value);
  });
  box.onDidTriggerButton(() => {
    const query = box.value;
    if (!query.trim()) return;
    box.hide();
    results.keep(query, () => search(query, false)).catch(showError);
  });
  box.onDidHide(() => asking.cancel());
}

/** Show one answer, which typing narrows. */
export async function pickFrom(
  title: string,
  ask: (token?: vscode.CancellationToken) => Promise<Answer>,
  results: Results,
): Promise<void> {
  const picker = new Picker(title, "Filter by name or path");
  const { box } = picker;
  const asking = new vscode.CancellationTokenSource();
  box.onDidHide(() => asking.cancel());
  box.onDidAccept(() => picker.choose());
  box.onDidTriggerButton(() => {
    box.hide();
    results.keep(title, ask).catch(showError);
  });
  box.matchOnDescription = box.matchOnDetail = box.busy = true;
  picker.list(await answerOf(ask(asking.token)), { narrows: true, keepsPlace: false });
}

/** What went wrong is shown where the hits would be. */
function answerOf(asked: Promise<Answer>): Promise<Answer> {
  return asked.catch((error: unknown) => ({ results: [], truncated: false, gaps: [asMessage(error)] }));
}

/** Its line may have changed. */
function isSame(hit: Hit, other: Hit | undefined): boolean {
  return hit.uri === other?.uri && hit.title === other.title;
}

/** A row holds about one sentence, so the others go in its second line. */
export function warningOf(gap: string): vscode.QuickPickItem {
  const [first = "", ...rest] = asLabel(gap).split(/(?<=\.) /);
  return { label: `$(warning) ${first}`, detail: rest.join(" ") || undefined };
}

class Picker {
  // `sortByLabel` is not in the published types. Left on, it lifts the labels that hold the typed letters.
  readonly box = Object.assign(vscode.window.createQuickPick<Item>(), { sortByLabel: false, buttons: [KEEP] });
  private readonly preview = new Preview();
  private chosen: Hit | undefined;
  private isOpen = true;
  // One at a time, or a slow preview would land on top of the choice.
  private showing: Promise<unknown> = Promise.resolve();

  constructor(title: string, placeholder: string) {
    Object.assign(this.box, { title, placeholder });
    this.box.onDidChangeActive(([item]) => {
      this.inTurn(async () => {
        if (!this.isOpen || !item?.hit || item !== this.box.activeItems[0]) return;
        // A file that cannot be previewed says why when it is chosen.
        await this.preview.show(locationOf(item.hit)).catch(() => undefined);
      });
    });
    this.box.onDidHide(() => {
      this.isOpen = false;
      this.box.dispose();
      this.inTurn(async () => {
        await this.preview.close();
        if (this.chosen) await reveal(locationOf(this.chosen), { preview: false });
      });
    });
    this.box.show();
  }

  /** Warnings come first, where they are seen, and the cursor starts below them. */
  list({ results, gaps }: Answer, { narrows, keepsPlace }: { narrows: boolean; keepsPlace: boolean }): void {
    const hits = results.map((hit) => ({
      hit,
      label: asLabel(hit.title),
      description: asLabel(hit.where),
      detail: asLabel(detailOf(hit)),
    }));
    const nothing = hits.length + gaps.length === 0 ? [{ label: "$(info) Nothing found" }] : [];
    const items: Item[] = [...gaps.map(warningOf), ...hits, ...nothing].map((item) => ({
      ...item,
      alwaysShow: !narrows,
    }));
    const before = keepsPlace ? this.active() : undefined;
    const distance = ({ hit }: Item) => Math.abs((hit?.line ?? 0) - (before?.line ?? 0));
    const same = items.filter(({ hit }) => before && isSame(before, hit)).sort((a, b) => distance(a) - distance(b));
    this.box.items = items;
    this.box.activeItems = [...same, ...items.filter(({ hit }) => hit)].slice(0, 1);
    this.box.busy = false;
  }

  clear(): void {
    this.box.items = [];
  }

  active(): Hit | undefined {
    return this.box.activeItems[0]?.hit;
  }

  choose(): void {
    this.chosen = this.active();
    if (this.chosen) this.box.hide();
  }

  private inTurn(step: () => Promise<void>): void {
    this.showing = this.showing.then(step).catch(showError);
  }
}
