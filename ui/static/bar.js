// The top bar: the views, the language, the theme and logging out.
import { address, Component, route, setCookie } from "./common.js";
import { logOut, reload, watchSession } from "./session.js";

const THEME = "doc2dial_theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

/** @type {(element: HTMLElement, server: Server) => Promise<void>} */
export async function start(element, server) {
  const bar = new Component(element, server);
  const paint = () => {
    root.dataset.theme = localStorage.getItem(THEME) ?? (system.matches ? "dark" : "light");
  };
  let conversation = null; // the Chat link leads back to it
  const follow = () => {
    const view = route().view === "chat" ? "chat" : "library";
    document.querySelector("#app")?.setAttribute("data-view", view); // a page that is being left is empty
    for (const link of element.querySelectorAll("nav a")) {
      link.ariaCurrent = link.dataset.view === view ? "page" : null;
      if (link.dataset.view === "chat") link.setAttribute("href", address({ view: "chat", conversation }));
    }
  };
  watchSession();
  paint();
  follow();
  system.addEventListener("change", paint);
  addEventListener("hashchange", follow);
  addEventListener("doc2dial:conversation", (/** @type {CustomEvent} */ { detail }) => {
    conversation = detail;
    follow();
  });
  bar.act({
    theme: () => {
      localStorage.setItem(THEME, root.dataset.theme === "dark" ? "light" : "dark");
      paint();
    },
    language: ({ cookie, language }) => {
      setCookie(cookie, language);
      reload();
    },
    log_out: logOut,
  });
  const reply = await bar.call("bar");
  if (!reply) return;
  element.innerHTML = reply.html;
  root.lang = reply.language;
  follow();
}
