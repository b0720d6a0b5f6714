// Importing modules that came as text, with no server to fetch them from.
// This is no module itself: it starts a page's script, or a worker's.

/**
 * An address for the module of that name, inside this browser.
 *
 * `modules` has each file's `source`, and the paths that it `imports`. Each path is replaced by
 * the address of its own module.
 */
// biome-ignore lint/correctness/noUnusedVariables: browser.py adds the call
function link(modules, name) {
  const module = modules[name];
  if (!module.address) {
    let source = module.source;
    for (const path of module.imports) {
      const address = link(modules, path.split("/").at(-1));
      source = source.replace(`"${path}"`, `"${address}"`);
    }
    module.address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  }
  return module.address;
}
