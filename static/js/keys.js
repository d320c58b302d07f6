// Keyboard shortcuts, and the dialog that lists them.
(() => {
  const { make, button } = sitegen;
  const follow = (relation) => () => document.querySelector(`a[rel="${relation}"]`)?.click();
  const KEYS = new Map([
    ["/", [
      "Search",
      () =>
        (document.querySelector("[data-main-search]") ?? document.querySelector(".sg-search input")).focus(),
    ]],
    ["j", ["Next finding, step or row", () => move(1)]],
    ["k", ["Previous finding, step or row", () => move(-1)]],
    ["[", ["Previous run of this review", follow("prev")]],
    ["]", ["Next run of this review", follow("next")]],
    ["?", ["These shortcuts", showHelp]],
  ]);

  function move(step) {
    const stops = [...document.querySelectorAll("[data-stop]:not([data-stop] *)")].filter((stop) =>
      stop.checkVisibility()
    );
    const current = stops.findIndex((stop) => stop.contains(document.activeElement));
    const stop = current < 0
      ? stops.find((one) => one.getBoundingClientRect().top >= 0)
      : stops[current + step];
    if (!stop) return;
    const handle = stop.querySelector("summary, a") ?? Object.assign(stop, { tabIndex: -1 });
    handle.focus({ preventScroll: true });
    stop.scrollIntoView({ block: "nearest" });
  }

  function showHelp() {
    const rows = [...KEYS].flatMap((
      [key, [name]],
    ) => [make("dt", {}, make("kbd", {}, key)), make("dd", {}, name)]);
    const dialog = make(
      "dialog",
      { "aria-label": "Keyboard shortcuts", close: () => dialog.remove() },
      make("h2", {}, "Keyboard shortcuts"),
      make("dl", {}, rows),
      button("Close", () => dialog.close()),
    );
    document.body.append(dialog);
    dialog.showModal();
  }

  document.addEventListener("keydown", (event) => {
    const busy = event.target.closest?.("input:not([type=checkbox]), select, textarea, dialog");
    const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (busy || chord || !KEYS.has(event.key) || !document.querySelector(".sg-search")) return;
    event.preventDefault();
    KEYS.get(event.key)[1]();
  });

  sitegen.onPage(() => {
    const name = "Keyboard shortcuts";
    document.querySelector(".sg-bar").append(
      button("", showHelp, { class: "sg-icon-button sg-help", title: name, "aria-label": name }),
    );
  });
})();
