/** Finds and runs the `whereat` program. */
import { execFile } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("whereat");
}

function configured(): string {
  return settings().get("path", "whereat").replace(/^~(?=\/)/, homedir());
}

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function findProgram(): string | undefined {
  // An editor that a desktop started often lacks the folder where uv and pipx put programs.
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(homedir(), ".local", "bin")];
  return folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.resolve(folder, configured()))
    .find(canRun);
}

export function missingProgram(): string {
  return (
    `The program "${configured()}" was not found. Install it with "uv tool install ." in a clone of whereat, ` +
    "or give its full path in the setting whereat.path."
  );
}

/** What a command prints. If it fails, the error is what it said about that. */
export async function runProgram(root: string, ...args: string[]): Promise<string> {
  const program = findProgram();
  if (!program) throw new Error(missingProgram());
  try {
    return (await promisify(execFile)(program, ["-C", root, ...args])).stdout;
  } catch (error) {
    const { code, stdout, stderr } = error as { code: unknown; stdout: string; stderr: string };
    // Status 1 is an answer: nothing was found.
    if (code === 1 && stdout) return stdout;
    throw stderr ? new Error(stderr) : error;
  }
}
