// Owns the address bar and the loading of data. The single-file bundle swaps this for single-file.js.
"use strict";
window.sitegen = {};
sitegen.address = (() => {
  const top = new URL("..", document.currentScript.src);
  const waiting = new Map();

  return {
    // The link to a URL of the site.
    href: (url) => new URL(url, top).href,
    // A link to this page that others can open.
    permalink: (anchor) => location.href.split(/[?#]/)[0] + (anchor ? `#${anchor}` : ""),
    query: () => new URLSearchParams(location.search),
    anchor: () => location.hash.slice(1),
    setQuery(query, { replace = false } = {}) {
      const url = location.pathname + (String(query) ? `?${query}` : "");
      history[replace ? "replaceState" : "pushState"](null, "", url);
    },
    load: (path) =>
      new Promise((resolve, reject) => {
        waiting.set(path, resolve);
        const script = document.createElement("script");
        script.src = new URL(path, top);
        script.onerror = script.onload = () => reject(new Error(`${path} could not be loaded.`));
        document.head.append(script);
      }),
    // Elements from HTML that was rendered for a page in this one's folder.
    parse: (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content,
    receive: (path, value) => waiting.get(path)(value),
    // Calls back when a page has been put in place, and when only its query or anchor has changed.
    start(opened, moved) {
      document.addEventListener("DOMContentLoaded", opened);
      addEventListener("popstate", moved);
    },
  };
})();
