// Only `sitegen serve` and `mkdocs serve` add this to a page. It reloads after a build, and says when one has failed.
// It asks by loading a script, since the pages' content policy allows no other request.
(() => {
  const PAUSE_MS = 1000;
  const PAUSE_WHEN_STOPPED_MS = 10000;
  const { src, dataset: { edition } } = document.currentScript;

  const banner = document.createElement("aside");
  banner.className = "md-banner md-banner--warning";
  banner.setAttribute("role", "alert");
  const message = banner.appendChild(document.createElement("div"));
  message.className = "md-banner__inner md-grid md-typeset";

  window.sitegenServed = (state) => {
    const text = `The last build failed, so this page is out of date. ${state.problem}`;
    if (state.edition !== edition) {
      location.reload();
    } else if (!state.problem) {
      banner.remove();
    } else if (!banner.isConnected || message.textContent !== text) {
      message.textContent = text;
      document.body.prepend(banner);
    }
  };

  function ask() {
    const question = document.createElement("script");
    question.src = new URL(`state.js?${Date.now()}`, src);
    question.onload = question.onerror = (event) => {
      question.remove();
      setTimeout(ask, event.type === "load" ? PAUSE_MS : PAUSE_WHEN_STOPPED_MS);
    };
    document.head.append(question);
  }
  ask();
})();
