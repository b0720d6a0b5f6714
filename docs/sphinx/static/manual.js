// An excerpt under a search result is fetched, which a browser forbids a page on a disk.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// Many pages match a search equally well. Of those, list the guides first and the background last.
document.addEventListener("DOMContentLoaded", () => {
  if (!window.Scorer) return;
  const bonus = { guides: 0.5, background: -0.5 };
  window.Scorer.score = ([page, , , , score]) => score + (bonus[page.split("/")[0]] ?? 0);
});

// The live page reports its height, so that the front page has one scroll bar.
addEventListener("message", ({ source, data }) => {
  const frame = document.getElementById("live");
  if (source === frame?.contentWindow) frame.style.height = `${data.height}px`;
});
