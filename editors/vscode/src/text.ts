/** Keeps text from a repository as text, where VS Code would read icons or links in it. */
import * as vscode from "vscode";

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function asLabel(text: string): string {
  return oneLine(text).replaceAll("$(", "\\$(");
}

export function asMessage(error: unknown): string {
  return `Whereat: ${error instanceof Error ? error.message : String(error)}`.replaceAll("](", "] (");
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(asMessage(error));
}
