// Applies presenting.css to the whole page while Present is on.

export default function ({ parentElement: { host }, data, styles }) {
  // A child of the host is outside the shadow root, and goes when the component does.
  if (!host.firstChild) host.append(document.createElement("style"));
  const text = data.presenting ? styles["presenting.css"] : "";
  if (host.firstChild.textContent !== text) host.firstChild.textContent = text;
}
