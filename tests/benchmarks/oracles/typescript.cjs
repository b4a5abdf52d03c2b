// Reads {files, questions}. With no questions, prints the functions, methods and classes of the files;
// else, for each of those given, its uses and its declarations.
const fs = require("fs");
const path = require("path");
const ts = require(process.argv[2]);

const { files, questions } = JSON.parse(fs.readFileSync(0, "utf8"));
const own = new Set(files.map((file) => path.resolve(file)));

// A workspace's packages import each other by name, through links that an install would make.
const manifests = ts.sys.readDirectory(".", [".json"], ["**/node_modules"], ["**/package.json"]);
const links = new Map(manifests.map((file) => [require(path.resolve(file)).name, path.resolve(file, "..")]));
const linked = (file) =>
  file.replace(/^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/, (all, name) => links.get(name) ?? all);
const conditions = manifests.flatMap((file) => fs.readFileSync(file, "utf8").match(/(?<=")[^"]*source(?=":)/g) ?? []);

const service = ts.createLanguageService({
  getScriptFileNames: () => [...own],
  getScriptVersion: () => "0",
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
  getCurrentDirectory: () => process.cwd(),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getCompilationSettings: () => ({
    strict: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    jsx: ts.JsxEmit.Preserve,
    customConditions: conditions,
  }),
  fileExists: (file) => ts.sys.fileExists(linked(file)),
  readFile: (file) => ts.sys.readFile(linked(file)),
  realpath: linked,
});
const program = service.getProgram();

function place(node) {
  const source = node.getSourceFile();
  const start = node.getStart();
  const { line, character } = source.getLineAndCharacterOfPosition(start);
  const column = [...source.text.slice(start - character, start)].length + 1;
  return [path.relative(".", source.fileName), line + 1, column];
}

function symbols() {
  const found = [];
  const visit = (node) => {
    const isFunction = ts.isVariableDeclaration(node) && node.initializer && ts.isFunctionLike(node.initializer);
    const isDefined = ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) ? node.body : isFunction;
    if ((isDefined || ts.isClassDeclaration(node)) && node.name && ts.isIdentifier(node.name)) {
      found.push({ name: node.name.text, place: place(node.name), offset: node.name.getStart() });
    }
    ts.forEachChild(node, visit);
  };
  own.forEach((file) => visit(program.getSourceFile(file)));
  return found;
}

function references(symbol) {
  const answer = { uses: [], declarations: [] };
  const groups = service.findReferences(path.resolve(symbol.place[0]), symbol.offset) ?? [];
  for (const { fileName, textSpan } of groups.flatMap((group) => group.references)) {
    if (!own.has(fileName)) continue;
    const node = ts.getTouchingPropertyName(program.getSourceFile(fileName), textSpan.start);
    if (!ts.isIdentifier(node) || ts.findAncestor(node, ts.isJSDoc)) continue;
    const { parent } = node;
    const isUse = ts.isShorthandPropertyAssignment(parent) || (ts.isImportOrExportSpecifier(parent) && !parent.propertyName);
    answer[ts.isDeclarationName(node) && !isUse ? "declarations" : "uses"].push(place(node));
  }
  return answer;
}

console.log(JSON.stringify(questions ? questions.map(references) : symbols()));
