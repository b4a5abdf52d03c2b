/**
 * Asks what the other extensions answer.
 *
 * VS Code's commands ask every provider, ours among them. So each question is noted before it is put, and our provider
 * gives nothing to the request that the question causes.
 */
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const awaited = new Set<{ key: string }>();

async function askOthers<T>(key: string, command: string, ...args: unknown[]): Promise<T[]> {
  const question = { key };
  awaited.add(question);
  const answer = await vscode.commands.executeCommand<T[] | undefined>(command, ...args).then(undefined, () => []);
  awaited.delete(question);
  return answer ?? [];
}

/** True once for each question. */
function isOurQuestion(key: string): boolean {
  const question = [...awaited].find((other) => other.key === key);
  return question !== undefined && awaited.delete(question);
}

function keyOf({ uri }: vscode.TextDocument, { line, character }: vscode.Position): string {
  return `${uri.toString()} ${line} ${character}`;
}

export async function othersDefine(document: vscode.TextDocument, at: vscode.Position): Promise<boolean> {
  return (await askOthers(keyOf(document, at), "vscode.executeDefinitionProvider", document.uri, at)).length > 0;
}

export function isAskingOthers(document: vscode.TextDocument, at: vscode.Position): boolean {
  return isOurQuestion(keyOf(document, at));
}

/** Our workspace symbols, without those that another extension lists too. */
export const symbolsThatOthersLack: NonNullable<Middleware["provideWorkspaceSymbols"]> = async (query, token, next) => {
  if (isOurQuestion(query)) return [];
  const [ours, theirs] = await Promise.all([
    next(query, token),
    askOthers<vscode.SymbolInformation>(query, "vscode.executeWorkspaceSymbolProvider", query),
  ]);
  return ours?.filter((symbol) => !theirs.some((other) => isSame(symbol, other)));
};

/** Others adorn a name, as in `total()` or `## Refunds`, and may give the range of the whole definition. */
function isSame({ name, location }: vscode.SymbolInformation, other: vscode.SymbolInformation): boolean {
  const { uri, range } = other.location;
  const { line } = location.range.start;
  return (
    uri.path === location.uri.path &&
    range.start.line <= line &&
    line <= range.end.line &&
    asWords(other.name).includes(asWords(name))
  );
}

function asWords(name: string): string {
  return ` ${name} `.replace(/[^\p{L}\p{N}_]+/gu, " ");
}
