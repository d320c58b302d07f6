// Stands in for address.js in the single-file bundle: the site's files lie in this document, and its URLs in the hash.
"use strict";
window.sitegen = {};
sitegen.address = (() => {
  const BASE = "https://site.invalid/"; // Only for resolving relative links; nothing is requested from it.
  const here = () =>
    new URL(location.hash.startsWith("#/") ? `.${location.hash.slice(1)}` : "index.html", BASE);
  const pathOf = (url) => url.pathname.slice(1);
  const hashOf = (url) => `#${url.pathname}${url.search}${url.hash}`;
  let files, shown, base;

  function file(path) {
    files ??= new Map(
      [...document.head.querySelectorAll("[data-file]")].map((node) => [node.dataset.file, node]),
    );
    return files.has(path) ? JSON.parse(files.get(path).textContent) : null;
  }

  function parse(html, url) {
    const holder = document.createElement("template"); // Inert, so no image is requested.
    holder.innerHTML = html;
    for (const link of holder.content.querySelectorAll("a[href]")) {
      const written = link.getAttribute("href");
      if (!/^([a-z][a-z\d+.-]*:|[/\\]{2})/i.test(written)) {
        link.setAttribute("href", hashOf(new URL(written, BASE + pathOf(url))));
      }
    }
    for (const image of holder.content.querySelectorAll("img[src]")) {
      image.src = file(pathOf(new URL(image.getAttribute("src"), url))) ?? "data:,";
    }
    return holder.content;
  }

  // The page's path as the file knows it. A folder means its index, as on a server.
  const pageAt = (url) =>
    [pathOf(url), `${pathOf(url).replace(/([^/])$/, "$1/")}index.html`].find((path) => file(path)?.body);

  // In place of a page that the file lacks comes the home page, which says so.
  function show(url) {
    const path = pageAt(url);
    const page = file(path ?? "index.html");
    document.title = page.title;
    document.body.replaceChildren(parse(page.body, new URL(path ?? "index.html", BASE)));
    if (!path) {
      const text = `This file has no page ${
        pathOf(url)
      }. The link may be from another release, or from the whole site.`;
      document.querySelector("main").prepend(
        sitegen.make("p", { class: "sg-banner", role: "alert", "data-missing": true }, text),
      );
    }
    shown = url.pathname;
    base = new URL(path ?? "index.html", BASE);
  }

  return {
    href: (url) => hashOf(new URL(url, BASE)),
    permalink: (anchor) => `${location.href.split("#")[0]}#${here().pathname}${anchor ? `#${anchor}` : ""}`,
    query: () => here().searchParams,
    anchor: () => here().hash.slice(1),
    setQuery(query, { replace = false } = {}) {
      const url = `#${here().pathname}${String(query) ? `?${query}` : ""}`;
      history[replace ? "replaceState" : "pushState"]({}, "", url);
    },
    parse: (html) => parse(html, base),
    load: async (path) => file(path),
    start(opened, moved) {
      function follow() {
        const isNew = !history.state; // Back and Forward keep the place that the browser remembers.
        if (isNew) history.replaceState({}, "");
        if (here().pathname === shown) return moved();
        show(here());
        if (isNew) scrollTo(0, 0);
        opened();
      }
      document.addEventListener("DOMContentLoaded", follow);
      addEventListener("popstate", follow);
    },
  };
})();
