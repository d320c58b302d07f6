// What the other scripts build on. Pages read in full without any of them, so they make their own controls.
"use strict";
(() => {
  const setUps = [];
  let followers = [];

  // Runs on each page. It may return a function to call whenever the query changes.
  sitegen.onPage = (setUp) => setUps.push(setUp);

  // Makes an element. Strings among the children become text, never markup.
  sitegen.make = (tag, attributes = {}, ...children) => {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") element.addEventListener(name, value);
      else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
    }
    element.append(...children.flat().filter((child) => child || child === 0));
    return element;
  };

  sitegen.button = (text, click, attributes = {}) =>
    sitegen.make("button", { type: "button", class: "sg-button", click, ...attributes }, text);

  sitegen.number = new Intl.NumberFormat("en").format;
  sitegen.capital = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");
  sitegen.SEVERITIES = ["critical", "high", "medium", "low", "info", "unknown"];

  // Changes the query. Typing into one field makes a single step of history, not one for each key.
  let typingIn = null;
  sitegen.changeQuery = (change, field = null) => {
    const query = sitegen.address.query();
    change(query);
    for (const [name, value] of [...query]) if (!value) query.delete(name, value);
    try {
      sitegen.address.setQuery(query, { replace: field !== null && field === typingIn });
    } catch {
      // Safari refuses history changes that come too fast. The page still follows.
    }
    typingIn = field;
    followers.forEach((follow) => follow(query));
  };
  sitegen.clearQuery = () =>
    sitegen.changeQuery((query) => [...query.keys()].forEach((name) => query.delete(name)));

  function revealAnchor() {
    document.querySelector(".sg-target")?.classList.remove("sg-target");
    let id = sitegen.address.anchor();
    try {
      id = decodeURIComponent(id);
    } catch {
      // Not percent-encoded after all.
    }
    const target = document.getElementById(id);
    if (!target) return;
    for (let node = target; node; node = node.parentElement) {
      if (node.tagName === "DETAILS") node.open = true;
    }
    if (target.closest("[data-item][hidden]")) sitegen.clearQuery();
    target.classList.add("sg-target");
    target.scrollIntoView();
  }

  function moved() {
    typingIn = null;
    followers.forEach((follow) => follow(sitegen.address.query()));
    revealAnchor();
  }

  sitegen.address.start(() => {
    const isOurs = document.querySelector(".md-header"); // The single file also shows plain text.
    followers = isOurs ? setUps.map((setUp) => setUp()).filter(Boolean) : [];
    moved();
  }, moved);
})();
