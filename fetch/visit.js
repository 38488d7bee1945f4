// Runs before the page's own scripts, and lets the fetcher ask whether the page is done and what it holds.
(() => {
  const { setTimeout, clearTimeout, setInterval, clearInterval } = window;
  const SOON_MS = 3000;
  const timers = new Set();

  window.setTimeout = (run, delay, ...rest) => {
    const id = setTimeout(run, delay, ...rest);
    if (!(delay > SOON_MS)) {
      timers.add(id);
      setTimeout(() => timers.delete(id), delay);
    }
    return id;
  };
  window.setInterval = (run, delay, ...rest) => {
    const id = setInterval(run, delay, ...rest);
    if (!(delay > SOON_MS)) timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => void (timers.delete(id), clearTimeout(id));
  window.clearInterval = (id) => void (timers.delete(id), clearInterval(id));

  const shadowRoots = (root) =>
    [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) => (shadowRoot ? [shadowRoot, ...shadowRoots(shadowRoot)] : []));

  window[Symbol.for("answer-evidence")] = {
    state: () => ({
      parsed: document.readyState !== "loading",
      length: document.documentElement?.textContent.length ?? 0,
      expecting: timers.size > 0 || document.querySelector("meta[http-equiv=refresh i]") !== null,
    }),
    // Unlike outerHTML, this holds the content of web components. What is too long is only counted.
    html: (limit) => {
      const root = document.documentElement;
      if (!root) return "";
      const inner = root.getHTML ? root.getHTML({ shadowRoots: shadowRoots(document) }) : root.innerHTML;
      const html = `<!DOCTYPE html>${root.cloneNode(false).outerHTML.replace(/<\/[^<]*$/, "")}${inner}</html>`;
      return html.length > limit ? html.length : html;
    },
  };
})();
