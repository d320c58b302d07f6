// Follows a shared link to a finding whose id has changed, by what sitegen/render/pages/moved.py wrote.
sitegen.onPage(() => {
  const { make, address } = sitegen;
  const signpost = document.querySelector("a[data-moved]");
  let banner, loading;

  async function follow() {
    const id = address.anchor();
    const isLost = /^f-[0-9a-f]+$/.test(id) && !document.getElementById(id);
    banner?.remove();
    if (!isLost) return signpost && location.replace(signpost.href);
    const moved = await (loading ??= address.load("data/moved.js").catch(() => ({})));
    if (id !== address.anchor()) return null;
    if (Object.hasOwn(moved, id)) return location.replace(address.href(moved[id]));
    if (signpost) return location.replace(`${signpost.href}#${id}`);
    if (document.querySelector("[data-missing]")) return null; // The single file has said that it lacks the page.
    banner?.remove();
    banner = make(
      "p",
      { class: "sg-banner", role: "alert" },
      "The finding in this link has been reworded or removed since the link was made. Look for it below, or ",
      make("a", { href: address.href("issues/index.html") }, "search all issues"),
      ".",
    );
    return document.querySelector("main").prepend(banner);
  }

  return follow;
});
