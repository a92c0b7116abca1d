// Prints, as JSON, what the project's own TypeScript compiler says that a package exports, with the commented
// members of those exports. Run it in the project's folder, with the package's name.
const fs = require("node:fs");
const path = require("node:path");
const ts = require(require.resolve("typescript", { paths: [process.cwd()] }));

const name = process.argv[2];
const manifest = JSON.parse(fs.readFileSync(path.join("node_modules", name, "package.json")));
const subpaths = Object.keys(manifest.exports ?? {}).filter((each) => /^\.\/[^*]+$/.test(each));
const options = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler, types: [] };
const entries = [name, ...subpaths.map((each) => name + each.slice(1))]
  .map((each) => [each, ts.resolveModuleName(each, path.resolve("main.ts"), options, ts.sys).resolvedModule])
  .filter(([, found]) => /ts$/.test(found?.extension ?? ""));
const program = ts.createProgram(entries.map(([, found]) => found.resolvedFileName), options);
const checker = program.getTypeChecker();
const rows = new Map();
const taken = new Map();

function note(symbol, query) {
  const declaration = symbol.declarations[0];
  if (!rows.has(declaration)) {
    const overloads = symbol.declarations.filter((each) => ts.isFunctionLike(each) && !ts.isAccessor(each));
    const callable = overloads.find((each) => !ts.getJSDocDeprecatedTag(each)) ?? overloads[0];
    const names = callable?.parameters.map((each) => each.name);
    rows.set(declaration, {
      names: [],
      file: ts.isSourceFile(declaration) ? null : path.basename(declaration.getSourceFile().fileName),
      parameters: names?.every(ts.isIdentifier) ? names.map((each) => each.text) : null,
    });
  }
  rows.get(declaration).names.push(query);
}

const isPublic = (symbol, name) =>
  /^[a-z$]/i.test(name) &&
  symbol.declarations?.length &&
  !symbol.getJsDocTags().some((tag) => ["internal", "private", "hidden", "ignore"].includes(tag.name)) &&
  !(ts.getCombinedModifierFlags(symbol.declarations[0]) & ts.ModifierFlags.NonPublicAccessibilityModifier);

for (const [specifier, found] of entries) {
  const module = checker.getSymbolAtLocation(program.getSourceFile(found.resolvedFileName));
  for (const exported of module ? checker.getExportsOfModule(module) : []) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (exported.name === "default" || exported.name.startsWith("_") || !symbol.declarations) continue;
    if (!ts.isSourceFile(symbol.declarations[0]) && !isPublic(symbol, exported.name)) continue;
    // A name that an earlier path exports for something else is asked for with its path.
    if (!taken.has(exported.name)) taken.set(exported.name, symbol);
    const query = taken.get(exported.name) === symbol ? exported.name : `${specifier}.${exported.name}`;
    note(symbol, query);
    if (!(symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))) continue;
    for (const member of checker.getDeclaredTypeOfSymbol(symbol).getProperties()) {
      if (!isPublic(member, member.name)) continue;
      const isOwn = !/typescript\/lib|@types\/node/.test(member.declarations[0].getSourceFile().fileName);
      if (isOwn && member.getDocumentationComment(checker).length) note(member, `${query}.${member.name}`);
    }
  }
}
console.log(JSON.stringify([...rows.values()]));
