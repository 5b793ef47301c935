// The top bar: the views, the language, the theme and logging out.
import { Component, address, route } from "./common.js";

const THEME = "doc2dial_theme";
const YEAR_SECONDS = 365 * 24 * 60 * 60;
const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export async function start(element, server) {
  const bar = new Component(element, server);
  const paint = () => (root.dataset.theme = localStorage.getItem(THEME) ?? (system.matches ? "dark" : "light"));
  let conversation = null; // the Chat link leads back to it
  const follow = () => {
    const view = route().view === "chat" ? "chat" : "library";
    document.querySelector("#app").dataset.view = view;
    for (const link of element.querySelectorAll("nav a")) {
      link.ariaCurrent = link.dataset.view === view ? "page" : null;
      if (link.dataset.view === "chat") link.href = address({ view: "chat", conversation });
    }
  };
  paint();
  follow();
  system.addEventListener("change", paint);
  addEventListener("hashchange", follow);
  addEventListener("doc2dial:conversation", ({ detail }) => {
    conversation = detail;
    follow();
  });
  bar.act({
    theme: () => {
      localStorage.setItem(THEME, root.dataset.theme === "dark" ? "light" : "dark");
      paint();
    },
    language: ({ cookie, language }) => {
      document.cookie = `${cookie}=${language}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
      location.reload();
    },
  });
  const reply = await bar.call("bar");
  if (!reply) return;
  element.innerHTML = reply.html;
  root.lang = reply.language;
  follow();
}
