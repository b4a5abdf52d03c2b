/** Keeps text from a repository as text, where VS Code would read icons or links in it. */

export function asLabel(text: string): string {
  return text.replace(/\s+/g, " ").trim().replaceAll("$(", "\\$(");
}

export function asMessage(error: unknown): string {
  return `Whereat: ${error instanceof Error ? error.message : String(error)}`.replaceAll("](", "] (");
}
