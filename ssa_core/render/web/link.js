// Importing modules from their source text, with no server to fetch them from.
// This file is not a module: it is pasted at the start of a page's or a worker's script.

/** Make a blob URL for the named module, replacing each path that it imports with one too. */
// biome-ignore lint/correctness/noUnusedVariables: bundling.py adds the call
function link(modules, name) {
  const module = modules[name];
  if (!module.url) {
    let source = module.source;
    for (const path of module.imports) {
      const url = link(modules, path.split("/").at(-1));
      source = source.replace(`"${path}"`, `"${url}"`);
    }
    module.url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  }
  return module.url;
}
