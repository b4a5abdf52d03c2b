// Prints each name in a project's own files that the compiler takes into a package, with its declarations.
// Arguments: the compiler's folder, and the tsconfig.json.
const path = require("path");
const ts = require(process.argv[2]);

const config = ts.getParsedCommandLineOfConfigFile(path.resolve(process.argv[3]), {}, ts.sys);
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();

function place(node) {
  const source = node.getSourceFile();
  const start = node.getStart();
  const { line, character } = source.getLineAndCharacterOfPosition(start);
  return [path.resolve(source.fileName), line + 1, [...source.text.slice(start - character, start)].length + 1];
}

const uses = [];
function visit(node) {
  if (ts.isIdentifier(node)) {
    let symbol = checker.getSymbolAtLocation(node);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declarations = symbol?.declarations ?? [];
    const files = declarations.map((each) => each.getSourceFile());
    if (files.length && files.every((file) => file.fileName.includes("/node_modules/"))) {
      const isModule = (each) => ts.isSourceFile(each) || (ts.isModuleDeclaration(each) && ts.isStringLiteral(each.name));
      uses.push({
        place: place(node),
        definitions: declarations.map((each) => [place(each)[0], isModule(each) ? 1 : place(each.name ?? each)[1]]),
        builtin: files.some((file) => program.isSourceFileDefaultLibrary(file)),
      });
    }
  }
  ts.forEachChild(node, visit);
}
program.getSourceFiles().filter((file) => !file.fileName.includes("/node_modules/")).forEach(visit);
console.log(JSON.stringify(uses));
