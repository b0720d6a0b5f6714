// Loading the app's components. browser_code.py pastes this into the one file that has all the code.

/**
 * Make the function that loads a component by name. `urlOf` gives a module's address from its file
 * name, and `styles` has the text of each style sheet by its file name.
 */
export function componentLoader(urlOf, styles) {
  window.ssaCodeUrl ??= import.meta.url;
  if (window.ssaCodeUrl !== import.meta.url) {
    location.reload(); // The server was upgraded under an open tab. A reload keeps the text.
    return () => new Promise(() => {});
  }
  const pageStyle = document.createElement("style");
  pageStyle.textContent = styles["style.css"];
  document.body.prepend(pageStyle);
  const commonSheet = styleSheet(styles["common.css"]);

  return async (name) => {
    const { default: render } = await import(urlOf(`${name}.js`));
    const sheets = [commonSheet, styleSheet(styles[`${name}.css`] ?? "")];
    // Streamlit loads a component's script asynchronously, and runs it even if the page has moved
    // on. It also cleans up when one drawing overtakes another, though the component stays.
    return (component) => {
      const { parentElement } = component;
      if (!parentElement.isConnected) return;
      if (!parentElement.adoptedStyleSheets.length) parentElement.adoptedStyleSheets = sheets;
      const cleanUp = render({ ...component, styles });
      return () => setTimeout(() => parentElement.isConnected || cleanUp?.());
    };
  };
}

function styleSheet(text) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}
