// Filters and sorts a list that is already on the page. The list names its filters; its items hold their values.
// A list of several pages fetches the other pages' items when its filters are first used.
sitegen.onPage(() => {
  const { make, button, changeQuery, number, capital, address, words, data } = sitegen;
  const list = document.querySelector("[data-list]");
  const own = [...(list?.querySelectorAll("[data-item]") ?? [])];
  if (!own.length) return null;

  // What reviewers and their files say, as against the page's own labels.
  const SAID = "[data-said], .sg-what > b, .sg-candidate-title > b, .sg-path, .sg-message, .md-typeset";
  const ROWS_AT_A_TIME = 200;
  const holder = own[0].parentElement;
  const pager = list.querySelector("[data-pages]");
  const valuesOf = (item, name) => item.dataset[name].split("\t").filter(Boolean);
  const names = list.dataset.filters?.split(" ") ?? [];
  const facets = names.filter((name) => name !== "day");
  const sorts = new Map(list.dataset.sorts?.split(",").map((pair) => pair.split("=").reverse()));
  const sortName = (key) => sorts.get(key).toLowerCase().replaceAll(" ", "-");
  const collator = new Intl.Collator("en", { numeric: true });
  const SORT_VALUES = {
    "": (_, index) => index,
    path: (item) => item.querySelector("summary .sg-path")?.textContent ?? "\uffff",
    agents: (item) => valuesOf(item, "agent").length,
  };
  const texts = new Map();
  const orders = new Map();
  let items = own, placed = own, limit = ROWS_AT_A_TIME;
  let isLoaded = !pager && !list.dataset.index;
  let loading, index, problem, query;

  function field(tag, name, label, attributes = {}, ...children) {
    const input = (event) =>
      changeQuery((changed) => changed.set(name, event.target.value), tag === "input" ? name : null);
    return make(tag, { class: "sg-field", name, "aria-label": label, input, ...attributes }, ...children);
  }

  const dates = names.includes("day")
    ? ["from", "to"].map((name) => field("input", name, capital(name), { type: "date" }))
    : [];
  const fields = [
    field("input", "q", `Filter ${list.dataset.list}`, {
      type: "search",
      placeholder: `Filter ${list.dataset.list}`,
    }),
    ...facets.map((name) => field("select", name, capital(name))),
    ...dates,
  ];
  const sorter = sorts.size &&
    field(
      "select",
      "sort",
      "Sort",
      {},
      [...sorts].map(([key, text]) => new Option(`Sort: ${text.toLowerCase()}`, key && sortName(key))),
    );
  const tally = make("span", { role: "status" });
  const nothing = make("p", { class: "sg-empty" }, "Nothing matches these filters.");
  const more = make(
    "p",
    { class: "sg-pager" },
    button("Show more", () => ((limit += ROWS_AT_A_TIME), draw())),
  );
  const folds = own.filter((item) => item.tagName === "DETAILS");
  const setOpen = (open) => () => folds.forEach((fold) => (fold.open = open));
  list.prepend(
    make(
      "div",
      { class: "sg-filters", pointerenter: load, focusin: load },
      fields.map((one) => (dates.includes(one) ? make("label", {}, `${capital(one.name)} `, one) : one)),
      sorter || null,
    ),
    make(
      "div",
      { class: "sg-tally" },
      tally,
      button("Reset", sitegen.clearQuery, { class: null }),
      folds.length > 0 &&
        make(
          "span",
          { class: "sg-buttons" },
          button("Expand all", setOpen(true)),
          button("Collapse all", setOpen(false)),
        ),
    ),
  );
  list.append(nothing, more);

  async function itemsOfPage(_, at) {
    if (at + 1 === Number(pager.dataset.page)) return own;
    const content = address.parse(await address.load(`${pager.dataset.rows}-${at + 1}.js`));
    return [...content.querySelectorAll("[data-list] [data-item]")];
  }

  // The other pages, and the words of the runs or documents that the items lead to.
  function load() {
    if (isLoaded || loading) return;
    const pages = pager ? Array.from({ length: pager.dataset.pages }, itemsOfPage) : [own];
    loading = Promise.all([list.dataset.index && data.loadPages(list.dataset.index), ...pages])
      .then(([found, ...parts]) => {
        [index, items, isLoaded] = [found, parts.flat(), true];
        orders.clear();
      }, (error) => (problem = error.message))
      .then(draw);
  }

  function textOf(item) {
    if (!texts.has(item)) {
      const said = [...item.querySelectorAll(SAID)].map((part) => part.textContent);
      texts.set(item, words.searchable([item.id, item.dataset.agent, ...said].join(" ")));
    }
    return texts.get(item);
  }

  // The names of the filters that an item fails. A day or minute in `to` counts to its end.
  function failures(item, terms, mentioned) {
    const failed = facets.filter((name) =>
      query.get(name) && !valuesOf(item, name).includes(query.get(name))
    );
    if (terms.length && !mentioned.has(item.dataset.url) && !words.holds(textOf(item), terms)) {
      failed.push("q");
    }
    const [{ when }, from, to] = [item.dataset, query.get("from") ?? "", query.get("to") ?? ""];
    if (
      dates.length && (from || to) &&
      (!when || when < from.slice(0, when.length) || when.slice(0, to.length) > to)
    ) failed.push("day");
    return failed;
  }

  function fillOptions(select, chosen, failed) {
    const { name } = select;
    const counts = new Map(chosen ? [[chosen, 0]] : []);
    for (const [item, others] of failed) {
      const counted = others.every((other) => other === name);
      for (const value of valuesOf(item, name)) counts.set(value, (counts.get(value) ?? 0) + counted);
    }
    const rank = (value) => (name === "severity" ? sitegen.SEVERITIES.indexOf(value) : 0);
    const values = [...counts.keys()].sort((a, b) => rank(a) - rank(b) || collator.compare(a, b));
    const text = (value) => (["severity", "status", "change"].includes(name) ? capital(value) : value);
    select.replaceChildren(
      new Option(`Any ${name}`, ""),
      ...values.map((value) => new Option(`${text(value)} (${counts.get(value)})`, value)),
    );
    select.hidden = !chosen && values.length < 2 && !pager;
  }

  function showFields(failed) {
    for (const one of fields) {
      const value = query.get(one.name) ?? "";
      const type = value.includes("T") ? "datetime-local" : "date";
      if (one.tagName === "SELECT") fillOptions(one, value, failed);
      if (dates.includes(one) && one.type !== type && one !== document.activeElement) one.type = type;
      if (one.value !== value) one.value = value;
      one.classList.toggle("sg-set", Boolean(value) && one.name !== "q");
    }
  }

  function sorted(key) {
    if (!orders.has(key)) {
      const name = key.replace(/^-/, "");
      const sign = key.startsWith("-") ? -1 : 1;
      const value = Object.hasOwn(SORT_VALUES, name) ? SORT_VALUES[name] : (item) => item.dataset[name];
      const keyed = items.map((item, at) => [value(item, at), item]);
      orders.set(
        key,
        key ? keyed.sort(([a], [b]) => sign * collator.compare(a, b)).map(([, item]) => item) : items,
      );
    }
    return orders.get(key);
  }

  function draw() {
    const key = [...sorts.keys()].find((one) => sortName(one) === query.get("sort")) ?? "";
    const isNarrowed = Boolean(key) || fields.some((one) => query.get(one.name));
    if (isNarrowed && (pager || query.get("q"))) load();
    const terms = words.terms(query.get("q") ?? "");
    const mentioned = new Set(
      index && terms.length ? data.findPages(index, terms).map((page) => page.url) : [],
    );
    const failed = new Map(items.map((item) => [item, failures(item, terms, mentioned)]));
    const passing = sorted(key).filter((item) => !failed.get(item).length);
    const wanted = !pager ? sorted(key) : isNarrowed ? passing.slice(0, limit) : own;
    if (wanted !== placed) holder.replaceChildren(...(placed = wanted));
    for (const item of placed) item.hidden = failed.get(item).length > 0;
    showFields(failed);
    if (sorter) sorter.value = key && sortName(key);
    if (pager) pager.hidden = isNarrowed;
    const total = Number(pager?.dataset.total ?? items.length);
    const count = `${number(isNarrowed ? passing.length : total)} of ${number(total)} ${list.dataset.list}`;
    const isWaiting = loading && !isLoaded && isNarrowed;
    tally.textContent = !isWaiting ? count : problem ? `${problem} Only this page was filtered.` : "Loading…";
    nothing.hidden = passing.length > 0 || isWaiting;
    more.hidden = !pager || !isNarrowed || passing.length <= limit;
  }

  return (changed) => {
    [query, limit] = [changed, ROWS_AT_A_TIME];
    draw();
  };
});
