/** Finds and runs the `whereat` program. */
import { execFile } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const VERSION_MS = 20_000;
const REMEDY =
  'Install it with "uv tool install ." in a clone of whereat, or give its full path in the setting whereat.path.';

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("whereat");
}

function configured(): string {
  return (settings().get("path", "").trim() || "whereat").replace(/^~(?=\/)/, homedir());
}

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function findProgram(): string {
  // An editor that a desktop started often lacks the folder where uv and pipx put programs.
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(homedir(), ".local", "bin")];
  const name = configured();
  const files = folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.resolve(folder, name));
  const program = files.find(canRun);
  if (program) return program;
  const fault = files.some(existsSync) ? `"${name}" is no program.` : `The program "${name}" was not found.`;
  throw new Error(`${fault} ${REMEDY}`);
}

/** The program, once it has said that it is whereat. Any other would fail in ways that explain nothing. */
export async function checkedProgram(): Promise<string> {
  const program = findProgram();
  const said = await promisify(execFile)(program, ["--version"], { timeout: VERSION_MS }).catch(() => undefined);
  if (said?.stdout.startsWith("whereat ")) return program;
  throw new Error(`"${program}" is not whereat, or is broken. ${REMEDY}`);
}

/** What a command prints. If it fails, the error is what it said about that. */
export async function runProgram(root: string, ...args: string[]): Promise<string> {
  const program = findProgram();
  try {
    return (await promisify(execFile)(program, ["-C", root, ...args])).stdout;
  } catch (error) {
    const { code, stdout, stderr } = error as { code: unknown; stdout: string; stderr: string };
    // Status 1 is an answer: nothing was found.
    if (code === 1 && stdout) return stdout;
    throw stderr ? new Error(stderr) : error;
  }
}
