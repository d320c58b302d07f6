// Shows a chart mark's values at once, on hover and on focus.
sitegen.onPage(() => {
  const points = document.querySelectorAll(".sg-point");
  if (!points.length) return;
  const tip = sitegen.make("div", { class: "sg-tip", role: "tooltip", hidden: true });
  document.querySelector("main").append(tip);

  function show({ currentTarget: point }) {
    tip.textContent = point.getAttribute("aria-label");
    tip.hidden = false;
    tip.style.left = 0;
    const mark = point.getBoundingClientRect();
    const { width, height } = tip.getBoundingClientRect();
    const left = Math.min(
      mark.left + mark.width / 2 - width / 2,
      document.documentElement.clientWidth - width - 4,
    );
    tip.style.left = `${Math.max(left, 4)}px`;
    tip.style.top = `${Math.max(mark.top - height - 4, 4)}px`;
  }

  for (const point of points) {
    // The title serves readers without scripts. Here it would be a second, slower tooltip.
    const title = point.querySelector("title");
    point.setAttribute("aria-label", title.textContent);
    title.remove();
    if (point.tagName === "g") point.setAttribute("tabindex", "0");
    for (const name of ["pointerenter", "focus"]) point.addEventListener(name, show);
    for (const name of ["pointerleave", "blur"]) point.addEventListener(name, () => (tip.hidden = true));
  }
});
