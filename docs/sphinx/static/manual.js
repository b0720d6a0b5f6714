/* global DOCUMENTATION_OPTIONS */

// An excerpt under a search result is fetched, which a browser forbids a page on a disk.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;

// The live page reports its height, so that the front page has one scroll bar.
addEventListener("message", ({ source, data }) => {
  const frame = document.getElementById("live");
  if (source === frame?.contentWindow) frame.style.height = `${data.height}px`;
});
