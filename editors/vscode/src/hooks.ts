/** Offers and installs the git hooks. */
import * as vscode from "vscode";
import { basename } from "node:path";
import { runProgram, settings } from "./program";
import { asMessage } from "./text";

export async function installHooks(root: string): Promise<void> {
  void vscode.window.showInformationMessage(asMessage(await runProgram(root, "hooks", "install")));
}

/** Ask once for each repository. */
export async function offerHooks(root: string, memory: vscode.Memento): Promise<void> {
  const key = `offeredHooks:${root}`;
  if (!settings().get("offerHooks") || memory.get(key)) return;
  await memory.update(key, true);
  const { installed } = JSON.parse(await runProgram(root, "hooks", "status", "--json")) as { installed: boolean };
  if (installed) return;
  const choice = await vscode.window.showInformationMessage(
    asMessage(`Install git hooks in ${basename(root)}? They index each branch as soon as git changes it.`),
    "Install",
    "Not here",
    "Never ask",
  );
  if (choice === "Install") await installHooks(root);
  if (choice === "Never ask") await settings().update("offerHooks", false, vscode.ConfigurationTarget.Global);
}
